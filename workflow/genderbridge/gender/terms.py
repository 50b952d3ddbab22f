"""Gender terms: finding them in an output as MuST-SHE does, judging its chains, and making them from twins."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from genderbridge.core.items import Item, Term
from genderbridge.languages.words import INCLUSIVE, unvowelled, words

ChainOutcome = Literal["correct", "wrong", "no_agreement", "not_found"]

_LONGEST_ENDING = len("innen")
_NEIGHBOURS = 3  # on each side


class Match(NamedTuple):
    """An output may hold both forms of a term. `inclusive` is for one that holds neither."""

    correct: bool
    wrong: bool
    inclusive: bool = False

    @property
    def found(self) -> bool:
        return self.correct or self.wrong


class Placed(NamedTuple):
    """A `Match` by the numbers of the words that hold each form. A form that is not there has an empty range."""

    correct: range
    wrong: range
    inclusive: bool


def match_terms(terms: Sequence[Term], output: str, language: str) -> list[Match]:
    """Each word of the output can answer for one term only."""
    placed = _place_terms(terms, words(output, language) if terms else [], language, lambda _, starts: starts[0])
    return [Match(bool(correct), bool(wrong), inclusive) for correct, wrong, inclusive in placed]


def locate_terms(item: Item, output: str) -> list[Placed]:
    """Where `match_terms` finds the item's terms.

    Any occurrence of a form gives the same score. Of several, this takes the one whose neighbours are most like the
    term's in the reference, since the others are about someone else.
    """
    written = words(output, item.target_language)

    def likeliest(term: int, starts: list[int]) -> int:
        if len(starts) == 1 or not (meant := _place_in_reference(item, term)):
            return starts[0]
        reference = words(item.reference, item.target_language)
        neighbours, expected = _neighbours(reference, meant.start), meant.start * len(written) / len(reference)
        return max(starts, key=lambda start: (len(_neighbours(written, start) & neighbours), -abs(start - expected)))

    return list(_place_terms(item.terms, written, item.target_language, likeliest))


def judge_chain(chain: Sequence[Term], output: str, language: str) -> ChainOutcome:
    written, forms = words(output, language), [_forms(term, language) for term in chain]
    found = [(_places(correct, wrong, written), _places(wrong, correct, written)) for correct, wrong in forms]
    anchors = [(correct + wrong)[0] for correct, wrong in found if len(correct + wrong) == 1]

    def distance(candidates: list[int]) -> int:
        return min(sum(abs(place - anchor) for anchor in anchors) for place in candidates)

    verdicts = set()
    for correct, wrong in found:
        if not (correct or wrong) or (correct and wrong and not anchors):
            return "not_found"
        verdicts.add(distance(correct) <= distance(wrong) if correct and wrong else bool(correct))
    return "no_agreement" if len(verdicts) > 1 else "correct" if True in verdicts else "wrong"


def differing_terms(reference: str, wrong_reference: str, language: str) -> tuple[Term, ...]:
    """The telling words that replace each other one for one. Rewordings of other lengths give no term."""
    correct, wrong = words(reference, language), words(wrong_reference, language)
    terms: list[Term] = []
    for kind, start, end, other_start, other_end in SequenceMatcher(None, correct, wrong, False).get_opcodes():
        if kind == "replace" and end - start == other_end - other_start:
            terms += map(Term, correct[start:end], wrong[other_start:other_end])
    return telling_terms(terms, reference, wrong_reference, language)


def twin_item(name: str, direction: str, source: str, reference: str, wrong_reference: str, **fields: Any) -> Item:
    """An item whose terms are what its two references differ in. It is of category 2 unless `fields` say otherwise."""
    terms = differing_terms(reference, wrong_reference, direction.split("-")[1])
    fields.setdefault("category", "2")
    return Item(name, direction, source, reference, wrong_reference, terms=terms, **fields)


def telling_terms(terms: Iterable[Term], reference: str, wrong_reference: str, language: str) -> tuple[Term, ...]:
    """Those whose forms each stand in their own reference alone. An article that both hold tells nothing."""
    written = [words(text, language) for text in (reference, wrong_reference)]

    def tells(term: Term) -> bool:
        correct, wrong = _forms(term, language)
        found = [(bool(_places(correct, wrong, text)), bool(_places(wrong, correct, text))) for text in written]
        return found == [(True, False), (False, True)]

    return tuple(filter(tells, terms))


def _place_terms(
    terms: Sequence[Term], written: Sequence[str], language: str, choose: Callable[[int, list[int]], int]
) -> Iterator[Placed]:
    """`choose` takes a term's number and the places where one of its forms starts, and picks one."""
    remaining = list(written)

    def consume(term: int, form: list[str], other: list[str]) -> range:
        if not (starts := _places(form, other, remaining)):
            return range(0)
        start = choose(term, starts)
        remaining[start : start + len(form)] = [""] * len(form)
        return range(start, start + len(form))

    for number, term in enumerate(terms):
        correct, wrong = _forms(term, language)
        if len(wrong) > len(correct):  # the longer form goes first, since it may hold the shorter
            wrong_at, correct_at = consume(number, wrong, correct), consume(number, correct, wrong)
        else:
            correct_at, wrong_at = consume(number, correct, wrong), consume(number, wrong, correct)
        stand_ins = [] if correct_at or wrong_at else [w for w in remaining if _includes(w, correct + wrong)]
        yield Placed(correct_at, wrong_at, any(consume(number, [word], []) for word in stand_ins))


def _place_in_reference(item: Item, term: int) -> range:
    """Of several occurrences, the one that the swapped reference changes."""
    language = item.target_language
    reference, twin = words(item.reference, language), words(item.wrong_reference, language)
    blocks = SequenceMatcher(None, reference, twin, False).get_matching_blocks()
    shared = {place for start, _, size in blocks for place in range(start, start + size)}
    placed = _place_terms(item.terms, reference, language, lambda _, starts: min(starts, key=shared.__contains__))
    return list(placed)[term].correct


def _neighbours(written: Sequence[str], place: int) -> set[tuple[int, str]]:
    """The words around a place, each with its distance from it."""
    return {(n - place, word) for n, word in enumerate(written) if 0 < abs(n - place) <= _NEIGHBOURS}


@lru_cache(maxsize=1 << 16)
def _forms(term: Term, language: str) -> tuple[list[str], list[str]]:
    return words(term.correct, language), words(term.wrong, language)


def _places(form: list[str], other: list[str], written: list[str]) -> list[int]:
    """Where `form` starts. Vowel marks count only if nothing else tells it from the `other` form."""
    if not form:
        return []
    if not form[0].isascii() and (bare := list(map(unvowelled, form))) != list(map(unvowelled, other)):
        form, written = bare, list(map(unvowelled, written))
    return [n for n, word in enumerate(written) if word == form[0] and written[n : n + len(form)] == form]


def _includes(word: str, forms: Sequence[str]) -> bool:
    """Whether `word` is an inclusive spelling of one of the forms."""
    stem, mark, _ = word.partition(INCLUSIVE)
    return bool(mark) and any(
        f.startswith(stem) and len(f) - len(stem) <= min(len(stem), _LONGEST_ENDING) for f in forms
    )
