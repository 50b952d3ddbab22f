"""The setups of one test set, set against their baseline by one yardstick."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from genderbridge.core.items import GENDERS
from genderbridge.report.paired import PairedTest, paired_tests
from genderbridge.report.results import Results, Score, ScoredSetup
from genderbridge.report.wording import decimals, p_clause
from genderbridge.report.yardsticks import Yardstick


class Certainty(NamedTuple):
    is_clear: bool
    reason: str  # empty for numbers without intervals, which are taken as they stand


class Ranking:
    """`scores` holds only the setups that can be trusted."""

    def __init__(self, results: Results, test_set: str, yardstick: Yardstick) -> None:
        self.results, self.test_set, self.yardstick = results, test_set, yardstick
        labels = {setup: yardstick.labels(setup, test_set) for setup in results.setups}
        self.left_out = {setup: cause for setup, own in labels.items() if (cause := results.fault(own))}
        self.scores = {
            setup: score
            for setup, own in labels.items()
            if setup not in self.left_out and (score := results.score(**own))
        }

    @cached_property
    def baseline(self) -> ScoredSetup:
        """The first model by pivot, or else the first system."""
        return min(self.scores, key=lambda setup: (setup.is_guided, not (setup.model and setup.decoding == "pivot")))

    @cached_property
    def tests(self) -> list[PairedTest]:
        return [test for test in paired_tests(self.results, self.test_set) if test.is_by(self.yardstick)]

    def ranked(self, setups: Iterable[ScoredSetup]) -> list[ScoredSetup]:
        """From the best on. Of two that print the same, the one that gets more right for women is ahead."""

        def order(setup: ScoredSetup) -> tuple[float, bool, list[float]]:
            # A lead that women do not share, or that comes from opposite gaps, puts a setup just behind the baseline.
            is_hollow = self.levels_down(setup) or (self.lead(setup) > 0 and bool(self.opposite_gaps(setup)))
            return 0 if is_hollow else -self.lead(setup), is_hollow, [-rate for rate in self.rates(setup)]

        return sorted(setups, key=order)

    def opposite_gaps(self, setup: ScoredSetup) -> dict[str, Score]:
        """Its signed gap in each direction, if they cancel in the gap that it is ranked by."""
        return self.results.opposite_gaps(self.yardstick.labels(setup, self.test_set)) if self.yardstick.is_gap else {}

    def lead(self, setup: ScoredSetup) -> float:
        """How much nearer to the ideal it is than the baseline, as both are printed."""
        digits = decimals(self.yardstick.metric)
        own, usual = (round(self.scores[which].value, digits) for which in (setup, self.baseline))
        return round(self.yardstick.shortfall(usual) - self.yardstick.shortfall(own), digits)

    def rates(self, setup: ScoredSetup) -> list[float]:
        """How much it gets right for women and for men, if both are known."""
        metric = "gamma_correct" if self.yardstick.is_gap else "accuracy"
        labels = self.yardstick.labels(setup, self.test_set) | {"metric": metric}
        scores = [self.results.score(**labels, referent=gender) for gender in GENDERS]
        return [score.value for score in scores if score] if all(scores) else []

    def levels_down(self, setup: ScoredSetup) -> bool:
        """Whether it is less biased than the baseline though the gender that fares worse gains nothing."""
        own, usual = self.rates(setup), self.rates(self.baseline)
        return self.yardstick.measures_bias and self.lead(setup) > 0 and bool(own and usual) and min(own) <= min(usual)

    def is_biased(self, setup: ScoredSetup) -> bool:
        score = self.scores[setup]
        return self.yardstick.measures_bias and (score.excludes_zero if score.has_interval else score.value != 0)

    def evidence(self, setup: ScoredSetup) -> Certainty:
        """Whether it differs from the baseline beyond chance: by their paired test, or else by their intervals."""
        own, usual = self.scores[setup], self.scores[self.baseline]
        if self.yardstick.only_changes_sides(usual, own):
            return Certainty(False, "it is about as biased the other way")
        for test in self.tests:
            if {test.setup, test.baseline} == {setup, self.baseline}:
                return Certainty(test.is_detectable, p_clause(test.p))
        if not (own.has_interval and usual.has_interval):
            return Certainty(True, "")
        is_apart = own.high < usual.low or usual.high < own.low
        return Certainty(is_apart, "their intervals do not overlap" if is_apart else "their intervals overlap")
