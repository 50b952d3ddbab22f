"""Words as the test-set builders see them, and the gender terms that two twins differ in."""

import re
from difflib import SequenceMatcher

from genderbridge.core.items import Term

# An elided word keeps its apostrophe and a hyphen joins, as in Moses's French and Italian.
WORD = re.compile(r"\w+(?:-\w+)*'?")


def words(sentence: str) -> list[str]:
    return WORD.findall(sentence.lower().replace("’", "'"))


def differing_words(reference: str, wrong_reference: str) -> tuple[Term, ...]:
    """The words that replace each other one for one. Rewordings of other lengths give no term."""
    correct, wrong = words(reference), words(wrong_reference)
    terms: list[Term] = []
    for kind, start, end, other_start, other_end in SequenceMatcher(None, correct, wrong, False).get_opcodes():
        if kind == "replace" and end - start == other_end - other_start:
            terms += map(Term, correct[start:end], wrong[other_start:other_end])
    return tuple(terms)
