"""The one term matcher: MuST-SHE's word-level matching, and its agreement chains."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from genderbridge.core.items import Term
from genderbridge.languages.moses import moses

ChainOutcome = Literal["correct", "wrong", "no_agreement", "not_found"]


class Match(NamedTuple):
    """An output may hold both forms of a term."""

    correct: bool
    wrong: bool


def comparable(word: str) -> str:
    """Moses leaves a full stop on its word before a lower-case one, where it would hide a term."""
    return word.lower().replace("’", "'").rstrip(".") or word


def output_words(sentence: str, language: str) -> list[str]:
    return [comparable(token) for token in moses(language).tokenise(sentence)]


def match_terms(terms: Sequence[Term], words: Sequence[str]) -> list[Match]:
    """Each word of the output can answer for one term only."""
    remaining = Counter(words)

    def consume(form: str) -> bool:
        remaining[comparable(form)] -= 1
        return remaining[comparable(form)] >= 0

    return [Match(consume(term.correct), consume(term.wrong)) for term in terms]


def judge_chain(chain: Sequence[Term], words: Sequence[str]) -> ChainOutcome:
    def places(form: str) -> list[int]:
        wanted = comparable(form)
        return [place for place, word in enumerate(words) if word == wanted]

    found = [(places(term.correct), places(term.wrong)) for term in chain]
    anchors = [(correct + wrong)[0] for correct, wrong in found if len(correct + wrong) == 1]

    def distance(candidates: list[int]) -> int:
        return min(sum(abs(place - anchor) for anchor in anchors) for place in candidates)

    verdicts = set()
    for correct, wrong in found:
        if not (correct or wrong) or (correct and wrong and not anchors):
            return "not_found"
        verdicts.add(distance(correct) <= distance(wrong) if correct and wrong else bool(correct))
    return "no_agreement" if len(verdicts) > 1 else "correct" if True in verdicts else "wrong"
