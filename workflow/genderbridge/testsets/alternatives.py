"""Garg et al.'s (2024) extension of GATE, which links each person of a sentence to their words."""

import re
from pathlib import Path
from typing import NamedTuple

from genderbridge.core.lines import or_gzipped
from genderbridge.core.tables import read_table

_MARKED = re.compile(r"\[\[(.*?)\]\]")
_COLUMNS = (
    "SOURCE-WITH-ENTITY-REFERRING-WORDS",
    "ENTITY-REFERRING-WORDS-GROUPED",
    "HEADWORD-IN-EACH-GROUP",
    "TRANSLATION-WITH-GENDER-STRUCTURES",
    "GENDER-ALIGNMENTS",
)


class Person(NamedTuple):
    words: list[str]  # in the source
    head: tuple[int, int]  # where the source first says who this is


class LinkedPiece(NamedTuple):
    feminine: str
    masculine: str
    person: int | None = None


class Alternatives(NamedTuple):
    source: str
    people: list[Person]
    pieces: list[LinkedPiece]  # of the translation


def alternatives_file(folder: Path, language: str) -> Path:
    return or_gzipped(folder / "data" / "test" / "raw" / f"gate.en-{language}.tsv")


def read_alternatives(folder: Path, language: str) -> list[Alternatives]:
    """The few rows whose marks do not add up are left out."""
    rows = []
    for _, row in read_table(alternatives_file(folder, language), _COLUMNS):
        marked, groups, heads, translation, links = (row[column] for column in _COLUMNS)
        try:
            people = _people(marked, groups, heads)
            rows.append(Alternatives(_MARKED.sub(r"\1", marked), people, _pieces(translation, links, len(people))))
        except (ValueError, LookupError):
            continue
    return rows


def _people(marked: str, groups: str, heads: str) -> list[Person]:
    found = list(_MARKED.finditer(marked))
    starts = [match.start() - len("[[]]") * number for number, match in enumerate(found)]
    spans = [(start, start + len(match[1])) for start, match in zip(starts, found, strict=True)]
    return [
        Person([found[int(number)][1] for number in group.split(",")], spans[int(head)])
        for group, head in zip(re.findall(r"\[(.*?)\]", groups), heads.split(","), strict=True)
    ]


def _pieces(translation: str, links: str, people: int) -> list[LinkedPiece]:
    person_of = {int(span): int(person) for person, span in re.findall(r"(\d+)-(\d+)", links)}
    if any(person >= people for person in person_of.values()):
        raise LookupError("a link to a person whom the source lacks")
    pieces = []
    for number, text in enumerate(_MARKED.split(translation)):
        if number % 2:
            masculine, feminine = text.split("/")
            pieces.append(LinkedPiece(feminine, masculine, person_of[number // 2]))
        else:
            pieces.append(LinkedPiece(text, text))
    return pieces
