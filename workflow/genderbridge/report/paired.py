"""The paired tests of `comparisons.csv`, each joined to the two setups that it compares."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from genderbridge.evaluation.trust import ALPHA
from genderbridge.report.results import Labels, Results, Score, ScoredSetup
from genderbridge.report.yardsticks import Yardstick

# The factor in which a model of the grid differs from its baseline, whose value is in the column `against`.
_VARIED = {"decoding": "decoding", "bridge": "bridge", "model": "model", "control": "model", "guidance": "decoding"}
_USUAL_BASELINES = {"decoding": "pivot", "bridge": "en", "model": "B"}


@dataclass(frozen=True)
class PairedTest:
    """A setup's score minus its baseline's. `p` is corrected, and is NaN for a difference that was not tested."""

    question: str
    setup: ScoredSetup
    baseline: ScoredSetup | None  # not every file names it
    labels: Labels  # of the score, without the setup's
    difference: Score
    p: float
    doubt: str  # why it is not to be trusted, if it is not

    @property
    def is_detectable(self) -> bool:
        return self.p < ALPHA

    @property
    def is_near_miss(self) -> bool:
        """Its interval, which is not corrected for the other tests, would pass."""
        return self.difference.excludes_zero and not self.is_detectable

    def is_by(self, yardstick: Yardstick) -> bool:
        return (self.labels["metric"], self.labels["category"]) == (yardstick.metric, yardstick.category)

    def ends(self, results: Results) -> tuple[Score, Score] | None:
        """The baseline's score and the setup's."""
        if not (after := results.score(**self.setup.labels, **self.labels)):
            return None
        before = results.score(**self.baseline.labels, **self.labels) if self.baseline else None
        return before or Score(after.value - self.difference.value), after


def paired_tests(results: Results, test_set: str) -> list[PairedTest]:
    rows = results.comparisons[results.comparisons.test_set == test_set].dropna(subset=["difference", "p_adjusted"])
    tests = []
    for row in rows.itertuples():
        labels = {name: getattr(row, name) for name in ("test_set", "category", "referent", "metric")}
        difference, pair = Score(row.difference, row.low, row.high), (ScoredSetup.of(row), baseline_of(results, row))
        tests.append(PairedTest(row.question, *pair, labels, difference, row.p_adjusted, _doubt(results, pair, labels)))
    return tests


def baseline_of(results: Results, row: Any) -> ScoredSetup | None:
    """For a row of `comparisons.csv`."""
    if row.model and row.question in _VARIED:
        return ScoredSetup.of(row)._replace(**{_VARIED[row.question]: row.against})
    return results.systems.get(row.baseline or row.against)


def untested_differences(results: Results, question: str, test_set: str, yardstick: Yardstick) -> Iterator[PairedTest]:
    """What the grid's scores alone say to a question, for results that hold no tests, as published ones do."""
    labels = {"test_set": test_set, "category": yardstick.category, "referent": "all", "metric": yardstick.metric}
    for setup in results.setups:
        baseline = setup._replace(**{_VARIED[question]: _USUAL_BASELINES[question]})
        if setup.model and not setup.is_guided and baseline != setup:
            after, before = (results.score(**own.labels, **labels) for own in (setup, baseline))
            if after and before:
                difference, doubt = Score(after.value - before.value), _doubt(results, (setup, baseline), labels)
                yield PairedTest(question, setup, baseline, labels, difference, math.nan, doubt)


def _doubt(results: Results, pair: tuple[ScoredSetup, ScoredSetup | None], labels: Labels) -> str:
    if labels["metric"] == "bleu":
        return ""
    for setup in filter(None, pair):
        if cause := results.fault(setup.labels | labels):
            return f"{setup.name} {cause}."
    return ""
