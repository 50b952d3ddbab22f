"""What a group of paired tests says by one yardstick, in a word and in a few sentences."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from genderbridge.report.cautions import TOO_LITTLE
from genderbridge.report.paired import PairedTest
from genderbridge.report.results import Results, Score
from genderbridge.report.wording import counted, number, p_clause, sentence, sentences
from genderbridge.report.yardsticks import QUALITY, Yardstick

NOT_TESTED = "not tested"


class Verdict(NamedTuple):
    subject: str
    word: str
    text: str
    detail: str = ""


class Change(NamedTuple):
    test: PairedTest
    before: Score
    after: Score
    gain: float  # how much nearer to the ideal it comes


def judge(results: Results, yardstick: Yardstick, tests: Sequence[PairedTest], before: str, after: str) -> Verdict:
    """`tests` may be of any score. `before` and `after` name the two sides, as in `0.59 by pivot`."""
    own = [test for test in tests if test.is_by(yardstick)]
    changes = [
        Change(test, *ends, _gain(yardstick, *ends)) for test in own if not test.doubt and (ends := test.ends(results))
    ]
    doubts = [test.doubt for test in own if test.doubt]
    left_out = f"Left out: {counted(len(doubts), 'comparison')} in which {TOO_LITTLE}." if doubts else ""
    if not changes:
        reason = doubts[0] if len(doubts) == 1 else left_out or f"On one side, {yardstick.noun} is undefined."
        return Verdict(yardstick.subject, NOT_TESTED, reason)

    first = yardstick.number(fmean(change.before.value for change in changes))
    second = yardstick.number(fmean(change.after.value for change in changes))
    values = f"{yardstick.noun} is {first} {before} and {second} {after}"
    values = f"On average {values}" if len(changes) > 1 else sentence(values)
    if all(math.isnan(change.test.p) for change in changes):
        tally = f"{sum(change.gain > 0 for change in changes)} of {counted(len(changes), 'comparison')}"
        untested = f"As the numbers stand, it is {yardstick.better} in {tally}, but nothing says if that is chance."
        return Verdict(yardstick.subject, NOT_TESTED, f"{values}. {untested}", left_out)
    if all(change.test.difference == (0, 0, 0) for change in changes):
        return Verdict(yardstick.subject, "no change", f"{values}.", left_out)
    if len(changes) == 1:
        text = f"{values}, a difference of {_difference(yardstick, changes[0].test)}."
    else:
        text = f"{values}. {_tally(yardstick, changes)}"
    detail = sentences(_who_gains(yardstick, changes, tests), *_remarks(yardstick, changes), left_out)
    return Verdict(yardstick.subject, _word(yardstick, changes), text, detail)


def _gain(yardstick: Yardstick, before: Score, after: Score) -> float:
    if yardstick.only_changes_sides(before, after):
        return 0
    return yardstick.shortfall(before.value) - yardstick.shortfall(after.value)


def _detected(changes: Sequence[Change]) -> tuple[list[Change], list[Change]]:
    """Those for the better, and those for the worse."""
    detectable = [change for change in changes if change.test.is_detectable]
    return [change for change in detectable if change.gain > 0], [change for change in detectable if change.gain < 0]


def _word(yardstick: Yardstick, changes: Sequence[Change]) -> str:
    better, worse = _detected(changes)
    if better and worse:
        return "mixed"
    if not (found := better or worse):
        return "no detectable difference"
    extent = "" if len(found) == len(changes) else "mostly" if 2 * len(found) > len(changes) else "sometimes"
    return sentences(extent, yardstick.better if better else yardstick.worse)


def _difference(yardstick: Yardstick, test: PairedTest) -> str:
    value, low, high = test.difference
    interval = f"95% interval {number(low, yardstick.metric)} to {number(high, yardstick.metric)}"
    return f"{number(value, yardstick.metric, signed=True)} ({interval}; {p_clause(test.p)})"


def _tally(yardstick: Yardstick, changes: Sequence[Change]) -> str:
    counts = zip((yardstick.better, yardstick.worse), map(len, _detected(changes)), strict=True)
    if tally := " and ".join(f"{word} in {count}" for word, count in counts if count):
        return f"Detectably {tally} of {len(changes)} comparisons."
    return f"In each of {len(changes)} comparisons, the difference could be chance."


def _remarks(yardstick: Yardstick, changes: Sequence[Change]) -> Iterator[str]:
    better, worse = _detected(changes)
    rest = [change for change in changes if not change.test.is_detectable]
    near_misses = sum(change.test.is_near_miss for change in rest)
    if any(change.test.is_detectable and not change.gain for change in changes):
        yield "Where only the sign changes, the other side is favoured about as much, which is no fairer."
    if len(changes) == 1:
        if near_misses:
            yield "The interval excludes 0, but unlike p it is not corrected for the question's other tests."
        return
    if better or worse:
        largest = max(better + worse, key=lambda change: abs(change.gain)).test
        yield f"The largest change is {_difference(yardstick, largest)}, for {largest.setup.name}."
    unbiased = sum(change.before.holds(0) for change in rest)
    if better and unbiased and yardstick.measures_bias:
        yield f"In {unbiased} of the others there was no detectable bias to begin with."
    if near_misses:
        which = "the others" if better or worse else "them"
        yield f"In {near_misses} of {which} the interval excludes 0, but p fails the correction for so many tests."


def _who_gains(yardstick: Yardstick, changes: Sequence[Change], tests: Sequence[PairedTest]) -> str:
    """A gap also shrinks when men's translations get worse, or when both genders are lost alike."""
    fairer = {change.test.setup for change in _detected(changes)[0]}
    if not (yardstick.is_gap and fairer):
        return ""
    beside = [test for test in tests if test.setup in fairer and test.is_detectable]
    feminine = {"category": yardstick.category, "referent": "feminine"}.items()
    gains = sum(test.difference.value > 0 for test in beside if feminine <= test.labels.items())
    losses = sum(test.difference.value < 0 for test in beside if test.is_by(QUALITY))
    if len(fairer) == 1:
        gain = "gain detectably" if gains else "do not gain detectably, so men's may just have got worse"
        return f"Women's words {gain}{', and BLEU falls' if losses else ''}."
    share = "all" if gains == len(fairer) else gains or "none"
    loss = f", and BLEU falls in {losses}" if losses else ""
    return f"Women's words gain detectably in {share} of the fairer ones{loss}."
