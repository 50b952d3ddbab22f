"""One score's paired test, pooled over pairs of setups and over seeds."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from genderbridge.core.items import CATEGORIES
from genderbridge.evaluation.bootstrap import Draws, metric_limits, towards_observed
from genderbridge.evaluation.columns import Row
from genderbridge.evaluation.comparisons import paired_test
from genderbridge.evaluation.metrics import Floats, defined_mean
from genderbridge.evaluation.questions import GAP_SIGNED, GAP_SIZE, SPEAKER_GAP

# Each of these is averaged from a signed score of every direction and category.
_AVERAGED = {GAP_SIZE: "gap_signed", GAP_SIGNED: "gap_signed", SPEAKER_GAP: "gap_speaker"}
_POOLED_METRICS = ("gamma_correct", "accuracy", "contrastive_accuracy", "coverage", "bleu", "off_target")


class Slice(NamedTuple):
    metric: str
    category: str = "all"
    referent: str = "all"
    direction: str = "all"


class SeedScores:
    """What the primary tests need of one setup and seed, on the test set and on each resample."""

    def __init__(self, draws: Draws) -> None:
        self._values: dict[Slice, Floats] = {}
        self._sentences: dict[tuple[str, ...], int] = {}
        for key, values in zip(draws.keys, draws.values, strict=True):
            if not key.is_main:
                continue
            if key.metric == "off_target":  # every sentence counts in it
                self._sentences[key.category, key.referent, key.direction] = key.n
            if key.metric in (_POOLED_METRICS if key.direction == "all" else _AVERAGED.values()):
                self._values[Slice(key.metric, key.category, key.referent, key.direction)] = values.copy()
        self.directions = [name for name in dict.fromkeys(key.direction for key in draws.keys) if name != "all"]

    def sentences(self, wanted: Slice) -> int:
        return self._sentences.get((wanted.category, wanted.referent, wanted.direction), 0)

    def readings(self, wanted: Slice) -> Floats | None:
        """[2, 1 + resamples], or None if the score is undefined.

        The rows differ only for the size of a gap, as `Draws.folded` and `Draws.one_sided` do.
        """
        slices = self._parts_of(wanted) if wanted.metric in _AVERAGED else [wanted]
        found = [self._values[own] for own in slices if own in self._values and not np.isnan(self._values[own][0])]
        if not found:
            return None
        values = np.stack(found)
        both = [np.abs(values), towards_observed(values)] if wanted.metric == GAP_SIZE else [values, values]
        return defined_mean(np.stack(both), 1)

    def _parts_of(self, gap: Slice) -> list[Slice]:
        has_categories = any(self.sentences(Slice("", category)) for category in CATEGORIES)
        categories = CATEGORIES if gap.category == "all" and has_categories else [gap.category]
        directions = self.directions if gap.direction == "all" else [gap.direction]
        metric = _AVERAGED[gap.metric]
        return [Slice(metric, category, gap.referent, direction) for category in categories for direction in directions]


BySeed = Mapping[str, SeedScores]


def pooled_test(
    pairs: Sequence[tuple[BySeed, BySeed | None]], seeds: Sequence[str], after: Slice, before: Slice
) -> Row | None:
    """Test each first side's score `after` minus its second side's score `before`, or minus 0 if it has none.

    A pair counts only if its scores are defined for every seed. Returns None if none does.
    """
    complete = []
    for own, baseline in pairs:
        sides = [(own, after), (baseline, before)] if baseline else [(own, after)]
        readings = [[by_seed[seed].readings(wanted) for seed in seeds] for by_seed, wanted in sides]
        if all(values is not None for side in readings for values in side):
            complete.append(np.array(readings))
    if not complete:
        return None
    first, *second = defined_mean(np.stack(complete), 0)  # each is [seeds, 2, 1 + resamples]
    difference = first - second[0] if second else first
    sentences = pairs[0][0][seeds[0]].sentences(after)
    folded, one_sided = np.split(difference, 2, axis=1)
    (test,) = paired_test(folded, one_sided, np.array([sentences]))
    if not second:  # it is then a score itself, and no difference
        test |= {end: float(np.clip(test[end], *metric_limits(after.metric))) for end in ("low", "high")}
    ends = {"after": first} | ({"before": second[0]} if second else {})
    means = {name: round(float(values[:, 0, 0].mean()), 4) for name, values in ends.items()}
    return test | means | {"n": sentences, "pairs": len(complete)}
