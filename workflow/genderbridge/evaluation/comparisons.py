"""Paired tests between single setups. `primary` has the tests that pool them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from genderbridge.core.items import CATEGORIES, GENDERS
from genderbridge.evaluation.bootstrap import Draws, interval, seed_variance
from genderbridge.evaluation.columns import Row
from genderbridge.evaluation.metrics import Floats, defined_mean
from genderbridge.evaluation.setups import Setup, compared_pairs

# As (category, referent, metric). Each further test costs the others power, so only these are tested.
_TESTED = {
    *product(CATEGORIES, ["all"], ["gap_referent", "gap_signed"]),
    *product(CATEGORIES, GENDERS, ["gamma_correct", "accuracy", "contrastive_accuracy"]),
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
    return draws.only(
        lambda key: key.is_main and key.direction == "all" and (key.category, key.referent, key.metric) in tested
    )


def compare(system: Sequence[Draws], baseline: Sequence[Draws]) -> list[Row]:
    """System minus baseline, for the scores that both have. One without seeds meets each of the other's."""
    shared = set(system[0].keys) & set(baseline[0].keys)
    if not shared:
        return []
    system, baseline = ([draws.only(lambda key: key in shared) for draws in side] for side in (system, baseline))
    folded = np.stack([draws.folded() for draws in system]) - np.stack([draws.folded() for draws in baseline])
    one_sided = np.stack([draws.one_sided() for draws in system]) - np.stack([draws.one_sided() for draws in baseline])
    keys = system[0].keys
    tests = paired_test(folded, one_sided, np.array([key.n for key in keys]))
    return [key._asdict() | test for key, test in zip(keys, tests, strict=True) if not np.isnan(test["p"])]


def paired_test(by_seed: Floats, one_sided: Floats, sentences: Floats) -> list[Row]:
    """Return each score's mean difference, its interval and p, from differences as [seeds, scores, 1 + resamples].

    `one_sided` holds the other reading of the gaps among them. p is from Welch's t, with the bootstrap's variance and
    the seeds'. Counting resamples instead could give no p below 1 / resamples, which a large family would never pass.
    """
    from scipy.special import stdtr  # slow to import, and one system alone needs no test

    mean = defined_mean(by_seed, 0)
    over_items = defined_mean((mean[:, 1:] - defined_mean(mean[:, 1:], 1)[:, None]) ** 2, 1)
    over_seeds = seed_variance(by_seed[..., 0])
    variance = over_items + over_seeds
    noise = over_items**2 / np.maximum(sentences - 1, 1) + over_seeds**2 / max(len(by_seed) - 1, 1)
    freedom = np.maximum(variance**2 / np.maximum(noise, 1e-300), 1)
    p = 2 * stdtr(freedom, -np.abs(mean[:, 0]) / np.sqrt(np.maximum(variance, 1e-18)))
    p = np.maximum(p, 0.5 ** (sentences - 1.0))  # n sentences can say no more than n coin tosses
    numbers = np.round(np.stack([mean[:, 0], *_bounds(mean[:, 0], by_seed, one_sided)], 1), 4).tolist()
    return [
        {"difference": difference, "low": low, "high": high, "p": chance}
        for (difference, low, high), chance in zip(numbers, p.tolist(), strict=True)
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
    """Every paired test on one test set, from each setup's seeds. One question's tests of one metric are a family."""
    rows: list[Row] = []
    for question, against, setup, baseline in compared_pairs(list(draws)):
        labels = setup.columns() | {"question": question, "against": against, "baseline": baseline.name}
        rows += [row | labels for row in compare(draws[setup], draws[baseline])]
    families = defaultdict(list)
    for row in rows:
        families[row["question"], row["metric"]].append(row)
    for family in families.values():
        for row, adjusted in zip(family, holm_adjusted(family), strict=True):
            row.update(adjusted)
    return sorted(rows, key=lambda row: row["question"])
