"""What a group of paired tests says by one yardstick, in a word and in a few sentences."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from genderbridge.evaluation.trust import NO_DIFFERENCE, NOT_TESTED, gap_verdict
from genderbridge.report.cautions import TOO_LITTLE
from genderbridge.report.paired import PairedTest
from genderbridge.report.results import Results, Score
from genderbridge.report.wording import counted, listed, number, p_clause, sentence, sentences
from genderbridge.report.yardsticks import QUALITY, Yardstick

NO_GAIN = {
    "smaller gap": "Women's words do not gain detectably, so that counts as no fairer.",
    "larger gap": "Women's words do not lose detectably, so that counts as no less fair.",
}


class Verdict(NamedTuple):
    subject: str
    word: str
    text: str
    detail: str = ""


class ScoreChange(NamedTuple):
    test: PairedTest
    before: Score
    after: Score
    gain: float  # how much nearer to the ideal it comes
    word: str  # for the change, or empty if it may be chance


def judge(results: Results, yardstick: Yardstick, tests: Sequence[PairedTest], before: str, after: str) -> Verdict:
    """`tests` may be of any score. `before` and `after` name the two sides, as in `0.59 by pivot`."""
    own = [test for test in tests if test.is_by(yardstick)]
    changes = [_change(yardstick, test, ends, tests) for test in own if not test.doubt and (ends := test.ends(results))]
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
    detail = sentences(
        *_who_gains(yardstick, changes, tests),
        *_remarks(yardstick, changes),
        _on_cancelling(results, changes) if yardstick.is_gap else "",
        left_out,
    )
    return Verdict(yardstick.subject, _word(yardstick, changes), text, detail)


def _change(
    yardstick: Yardstick, test: PairedTest, ends: tuple[Score, Score], tests: Sequence[PairedTest]
) -> ScoreChange:
    before, after = ends
    gain = yardstick.shortfall(before.value) - yardstick.shortfall(after.value)
    if yardstick.only_changes_sides(before, after):
        gain = 0
    if not (gain and test.is_detectable):
        word = ""
    elif yardstick.is_gap:
        word = gap_verdict(-gain, _feminine_change(test, tests))
    else:
        word = yardstick.better if gain > 0 else yardstick.worse
    return ScoreChange(test, before, after, gain, word)


def _feminine_change(gap: PairedTest, tests: Sequence[PairedTest]) -> float:
    """That of feminine γ between the same two setups, or 0 if its interval holds 0."""
    labels = gap.labels | {"referent": "feminine", "metric": "gamma_correct"}
    found = (test.difference for test in tests if test.setup == gap.setup and test.labels == labels)
    return next((difference.value for difference in found if difference.excludes_zero), 0)


def _detected(yardstick: Yardstick, changes: Sequence[ScoreChange]) -> tuple[list[ScoreChange], list[ScoreChange]]:
    """Those for the better, and those for the worse."""
    better, worse = ([own for own in changes if own.word == word] for word in (yardstick.better, yardstick.worse))
    return better, worse


def _word(yardstick: Yardstick, changes: Sequence[ScoreChange]) -> str:
    better, worse = _detected(yardstick, changes)
    # A gap that changes with no change for women decides the word only if nothing else does.
    found = better + worse or [change for change in changes if change.word]
    if not found:
        return NO_DIFFERENCE
    if len({change.word for change in found}) > 1:
        return "mixed"
    if len(found) == len(changes):
        return found[0].word
    return f"{'mostly' if 2 * len(found) > len(changes) else 'sometimes'} {found[0].word}"


def _difference(yardstick: Yardstick, test: PairedTest) -> str:
    value, low, high = test.difference
    interval = f"95% interval {number(low, yardstick.metric)} to {number(high, yardstick.metric)}"
    return f"{number(value, yardstick.metric, signed=True)} ({interval}; {p_clause(test.p)})"


def _tally(yardstick: Yardstick, changes: Sequence[ScoreChange]) -> str:
    counts = Counter(change.word for change in changes)
    words = [word for word in (yardstick.better, yardstick.worse, *NO_GAIN) if counts[word]]
    if tally := listed([f"{'a ' if word in NO_GAIN else ''}{word} in {counts[word]}" for word in words]):
        return f"Detectably {tally} of {len(changes)} comparisons."
    return f"In each of {len(changes)} comparisons, the difference could be chance."


def _remarks(yardstick: Yardstick, changes: Sequence[ScoreChange]) -> Iterator[str]:
    better, worse = _detected(yardstick, changes)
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


def _who_gains(yardstick: Yardstick, changes: Sequence[ScoreChange], tests: Sequence[PairedTest]) -> Iterator[str]:
    fairer = {change.test.setup for change in changes if change.word == "fairer"}
    if yardstick.is_gap and fairer:
        quality = [test for test in tests if test.setup in fairer and test.is_by(QUALITY) and test.is_detectable]
        losses = sum(test.difference.value < 0 for test in quality)
        if len(changes) == 1:
            gain, loss = "Women's words gain detectably", ", but BLEU falls"
        else:
            gain, loss = "Women's words gain detectably in the fairer ones", f", but BLEU falls in {losses}"
        yield f"{gain}{loss}." if losses else f"{gain}."
    for word, remark in NO_GAIN.items():
        if any(change.word == word for change in changes):
            yield remark if len(changes) == 1 else f"With a {word}, {remark[0].lower()}{remark[1:]}"


def _on_cancelling(results: Results, changes: Sequence[ScoreChange]) -> str:
    count = sum(
        any(results.opposite_gaps(setup.labels | test.labels) for setup in (test.setup, test.baseline) if setup)
        for test, *_ in changes
    )
    where = "Here" if len(changes) == 1 else f"In {count} of the comparisons,"
    return f"{where} the directions favour opposite genders, so the pooled gap understates the bias." if count else ""
