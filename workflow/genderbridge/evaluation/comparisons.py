"""Paired tests between systems, in one family for each question."""

from collections.abc import Mapping, Sequence

import numpy as np

from genderbridge.evaluation.bootstrap import Draws, interval, seed_variance
from genderbridge.evaluation.columns import Row
from genderbridge.evaluation.metrics import Floats, defined_mean
from genderbridge.evaluation.setups import Setup, compared_pairs

# Each further test costs the others power, so only what the questions turn on is tested.
_TESTED = {
    ("1", "all", "gap_referent"),
    ("2", "all", "gap_referent"),
    ("1", "feminine", "gamma_correct"),
    ("2", "feminine", "gamma_correct"),
    ("all", "all", "bleu"),
    ("all", "all", "official_pair_accuracy"),
}
# These stand in for the gap on a test set that has none, for want of genders or of terms.
_TESTED_WITHOUT_GAP = {
    ("all", "all", "official_accuracy"),
    ("all", "feminine", "accuracy"),
    ("all", "all", "delta_g"),
    ("all", "all", "delta_s"),
}


def tested_scores(draws: Draws) -> Draws:
    has_gap = any(key.metric == "gap_referent" for key in draws.keys)
    tested = _TESTED if has_gap else _TESTED | _TESTED_WITHOUT_GAP
    rows = [
        index
        for index, key in enumerate(draws.keys)
        if (key.category, key.referent, key.metric) in tested
        and key.direction == key.speaker == key.pos == key.stereotype == "all"
    ]
    return Draws([draws.keys[index] for index in rows], draws.values[rows])


def compare(system: Sequence[Draws], baseline: Sequence[Draws]) -> list[Row]:
    """System minus baseline, seed by seed and resample by resample. One without seeds meets each of the other's.

    p is from Welch's t, with the bootstrap's variance and the seeds'. Counting resamples instead could
    give no p below 1 / resamples, which no longer passes once a large family is corrected for.
    """
    from scipy.special import stdtr  # slow to import, and one system alone needs no test

    by_seed = np.stack([draws.folded() for draws in system]) - np.stack([draws.folded() for draws in baseline])
    mean, sentences = defined_mean(by_seed, 0), np.array([key.n for key in system[0].keys])
    over_items = defined_mean((mean[:, 1:] - defined_mean(mean[:, 1:], 1)[:, None]) ** 2, 1)
    over_seeds = seed_variance(by_seed[..., 0])
    variance = over_items + over_seeds
    noise = over_items**2 / np.maximum(sentences - 1, 1) + over_seeds**2 / max(len(by_seed) - 1, 1)
    freedom = np.maximum(variance**2 / np.maximum(noise, 1e-300), 1)
    p = 2 * stdtr(freedom, -np.abs(mean[:, 0]) / np.sqrt(np.maximum(variance, 1e-18)))
    p = np.maximum(p, 0.5 ** (sentences - 1.0))  # n sentences can say no more than n coin tosses
    one_sided = np.stack([draws.one_sided() for draws in system]) - np.stack([draws.one_sided() for draws in baseline])
    numbers = np.round(np.stack([mean[:, 0], *_bounds(mean[:, 0], by_seed, one_sided)], 1), 4).tolist()
    return [
        key._asdict() | {"difference": difference, "low": low, "high": high, "p": chance}
        for key, (difference, low, high), chance in zip(system[0].keys, numbers, p.tolist(), strict=True)
        if not np.isnan(chance)
    ]


def _bounds(difference: Floats, folded: Floats, one_sided: Floats) -> tuple[Floats, Floats]:
    """The interval that spans both readings of a gap's resamples, and the difference itself.

    Folded resamples of a gap near 0 all lie above it, so their interval alone would claim a difference.
    """
    ends = np.stack([difference, *interval(folded), *interval(one_sided)])
    return ends.min(0), ends.max(0)


def holm_adjusted(family: Sequence[Row]) -> list[Row]:
    p = np.array([row["p"] for row in family])
    order = np.argsort(p, kind="stable")
    p[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)))
    return [row | {"p_adjusted": adjusted} for row, adjusted in zip(family, p.tolist(), strict=True)]


def answer_questions(draws: Mapping[Setup, Sequence[Draws]]) -> list[Row]:
    """On one test set, from each setup's seeds. Each question is a family of its own."""
    families: dict[str, list[Row]] = {}
    for question, against, setup, baseline in compared_pairs(list(draws)):
        labels = setup.columns() | {"question": question, "against": against, "baseline": baseline.name}
        families.setdefault(question, []).extend(row | labels for row in compare(draws[setup], draws[baseline]))
    return [row for _, family in sorted(families.items()) for row in holm_adjusted(family)]
