"""Passages from this project's own model-written sentences."""

import re
from collections.abc import Iterator
from pathlib import Path

from genderbridge.gender.mentions import ADDRESSEE, MENDED_LANGUAGES, OTHER, SPEAKER
from genderbridge.reader_training.named import named_words
from genderbridge.reader_training.passages import Passage, Piece, Version

WRITTEN = "written"

_MARK = re.compile(r"\[(\w):(.*?)/(.*?)\]|([^[]+)")
_PERSONS = {"s": SPEAKER, "a": ADDRESSEE}
_NAMED = "nm"


def written_passages() -> Iterator[Passage]:
    text = (Path(__file__).with_name("written_data") / "sentences.txt").read_text("utf-8")
    _, *blocks = text.split("\n\n")
    for block in blocks:
        lines = zip(("en", *MENDED_LANGUAGES), block.splitlines(), strict=True)
        english, *translations = (_version(language, line) for language, line in lines)
        yield Passage(WRITTEN, english, translations)


def _version(language: str, line: str) -> Version:
    pieces = [Piece(hers or both, his or both, owner) for owner, his, hers, both in _MARK.findall(line)]
    version = Version.of_pieces(language, pieces)
    named = {word.owner for word in version.differing if word.owner in _NAMED and word.plain in named_words(language)}
    for word in version.differing:
        word.persons, word.is_agreement = frozenset({_PERSONS.get(word.owner, OTHER)}), word.owner not in named
    return version
