"""Mending: giving people a gender in a finished text, by changing only the words that show it."""

import heapq
import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

from genderbridge.core.items import other_gender
from genderbridge.gender.forms import Span, rewritten
from genderbridge.gender.mentions import SPEAKER, Candidate

SOURCE, ANYONE = "source", "anyone"
WHO = (SPEAKER, ANYONE)

_MOST_MENDINGS = 6
_PULL = 1.5  # of a sure neighbour, on the log-odds that a word must change
_SURE = 0.8  # that a word must change
_SURE_ENOUGH = 0.2  # that a mended line is right in every word; below it, the line stays


class Change(NamedTuple):
    span: Span
    form: str


class Mending(NamedTuple):
    """A way to mend a line, and the reader's probability that it is the right one."""

    probability: float
    changes: tuple[Change, ...]

    def applied_to(self, line: str) -> str:
        return rewritten(line, self.changes)


class Reads(Protocol):
    def candidates(
        self, lines: Sequence[str], language: str, sources: Sequence[str] | None = None
    ) -> list[list[Candidate]]: ...


# A translator's log-probability of each text, as the output for the line with that number.
Rescorer = Callable[[list[int], list[str]], Sequence[float] | None]


def mendings(
    reader: Reads,
    lines: Sequence[str],
    language: str,
    gender: str,
    who: str = SPEAKER,
    sources: Sequence[str] | None = None,
    rescorer: Rescorer | None = None,
) -> list[Mending]:
    """How to mend each line. Where the reader wavers between forms, a `rescorer` has a say."""
    found = reader.candidates(lines, language, sources if gender == SOURCE else None)
    choices = [likeliest_mendings(candidates, gender, who, _MOST_MENDINGS if rescorer else 1) for candidates in found]
    chosen = [own[0] for own in choices]
    doubts = [(number, mending) for number, own in enumerate(choices) if len(own) > 1 for mending in own]
    if rescorer and doubts:
        scores = rescorer([number for number, _ in doubts], [mending.applied_to(lines[n]) for n, mending in doubts])
        ranked = sorted(
            (math.log(v.probability) + score, n, v) for (n, v), score in zip(doubts, scores or (), strict=False)
        )
        for _, number, mending in ranked:  # a line's best comes last, and stays
            chosen[number] = mending
    return chosen


def mend_lines(
    reader: Reads,
    lines: Sequence[str],
    language: str,
    gender: str,
    who: str = SPEAKER,
    sources: Sequence[str] | None = None,
    rescorer: Rescorer | None = None,
) -> list[str]:
    chosen = mendings(reader, lines, language, gender, who, sources, rescorer)
    return [mending.applied_to(line) for mending, line in zip(chosen, lines, strict=True)]


def must_change(candidate: Candidate, gender: str, who: str) -> float:
    """The probability that the word is in the wrong gender. `gender` may be `source`, which is about everyone."""
    own, other = candidate.gender, other_gender(candidate.gender)
    shows_it = candidate.shows_gender * candidate.genders[own]
    if gender == SOURCE:
        return shows_it * candidate.source_genders[other]
    is_meant = candidate.persons[SPEAKER] if who == SPEAKER else 1
    return shows_it * candidate.is_agreement * is_meant if gender == other else 0


def likeliest_mendings(candidates: Sequence[Candidate], gender: str, who: str, most: int = 1) -> list[Mending]:
    """The likeliest ways to mend a line. If the likeliest is to leave it, or is in doubt, that is the only one."""
    untouched = [Mending(1, ())]
    best = untouched
    alone = [must_change(candidate, gender, who) for candidate in candidates]
    for candidate, chance in zip(candidates, _with_neighbours(candidates, alone), strict=True):
        if chance < 1 - _SURE:
            continue
        options = [
            Mending(chance * share, (Change(candidate.span, form),)) for form, share in candidate.other_forms.items()
        ]
        if chance < _SURE or not options:
            options.append(Mending(1 - chance, ()))
        joined = (Mending(a.probability * b.probability, a.changes + b.changes) for a in best for b in options)
        best = heapq.nlargest(most, joined)
    if not best[0].changes or best[0].probability < _SURE_ENOUGH:
        return untouched
    return [mending for mending in best if mending.changes]


def _with_neighbours(candidates: Sequence[Candidate], alone: list[float]) -> list[float]:
    """Words that stand side by side in one gender mostly change together, or not at all."""
    pulls = [0.0] * len(alone)
    for place, (left, right) in enumerate(pairwise(candidates)):
        if left.gender == right.gender and right.span[0] - left.span[1] <= 1:
            pulls[place] += _PULL * (2 * alone[place + 1] - 1)
            pulls[place + 1] += _PULL * (2 * alone[place] - 1)
    return [chance / (chance + (1 - chance) * math.exp(-pull)) for chance, pull in zip(alone, pulls, strict=True)]
