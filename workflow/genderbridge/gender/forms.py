"""A word's form in the other gender: as a change of ending, and written back into its line."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from genderbridge.core.items import GENDERS
from genderbridge.languages.words import word_spans

Span = tuple[int, int]
WordPair = tuple[str, str]  # feminine, masculine; the same twice for a word such as `artiste`

# These count as one word, because in the other gender they may be one: `de la` and `du`.
_CONTRACTING = {
    "de": re.compile("(?:an|bei|in|von|zu) de[mr]"),
    "es": re.compile("(?:a|de) (?:la|el)"),
    "fr": re.compile("(?:à|de) l[ae']"),
}
_APOSTROPHES = ("'", "’")


class Edit(NamedTuple):
    """Turns a word of this gender into the other."""

    gender: str
    old_ending: str
    new_ending: str

    @classmethod
    def between(cls, gender: str, word: str, other_form: str) -> "Edit":
        stem = _shared_start(word, other_form)
        return cls(gender, word[stem:], other_form[stem:])

    def applied_to(self, word: str) -> str:
        return word.removesuffix(self.old_ending) + self.new_ending


def edits_of(pair: WordPair) -> Iterator[tuple[str, Edit]]:
    """Each of the two words, with its edit."""
    for gender, (word, other_form) in zip(GENDERS, (pair, pair[::-1]), strict=True):
        yield word, Edit.between(gender, word, other_form)


def plain(word: str) -> str:
    """The spelling that edits work on."""
    return unicodedata.normalize("NFC", word.lower().replace("’", "'"))


def spans_of(line: str, language: str) -> list[Span]:
    spans: list[Span] = []
    contracting = _CONTRACTING.get(language)
    for start, end in word_spans(line, language):
        if spans and contracting and contracting.fullmatch(plain(line[spans[-1][0] : end])):
            spans[-1] = (spans[-1][0], end)
        else:
            spans.append((start, end))
    return spans


def spelt_like(word: str, form: str, line: str) -> str:
    """A plain form, with the word's capitals and accents and the line's kind of apostrophe."""
    composed = unicodedata.normalize("NFC", word)
    stem = _shared_start(plain(word), form)
    spelt = composed[:stem] + form[stem:].replace("'", "’" if "’" in line else "'")
    if word.isupper() and (line.isupper() or sum(map(str.isalpha, word)) > 1):
        spelt = spelt.upper()
    elif word[0].isupper():
        spelt = spelt[0].upper() + spelt[1:]
    return spelt if composed == word else unicodedata.normalize("NFD", spelt)


def rewritten(line: str, replacements: Iterable[tuple[Span, str]]) -> str:
    """All else stays as it is, but for the space that an apostrophe takes the place of: `un amico`, `un'amica`."""
    pieces, done = [], 0
    for (start, end), form in sorted(replacements):
        pieces += [line[done:start], form]
        was_elided, is_elided = line[start:end].endswith(_APOSTROPHES), form.endswith(_APOSTROPHES)
        has_space = line[end : end + 1] == " "
        if was_elided and not is_elided and not has_space:
            pieces.append(" ")
        done = end + 1 if is_elided and not was_elided and has_space else end
    return "".join(pieces) + line[done:]


def _shared_start(first: str, second: str) -> int:
    differences = (place for place, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
