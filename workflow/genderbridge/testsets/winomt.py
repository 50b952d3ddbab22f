"""WinoMT (Stanovsky et al. 2019): a pronoun shows the gender of one of two people. It has no references."""

import re
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.items import Item
from genderbridge.core.lines import clean, or_gzipped, raw_lines

STEREOTYPICAL, ANTI_STEREOTYPICAL = "pro", "anti"

_REFERENTS = {"female": "feminine", "male": "masculine", "neutral": ""}
_PRONOUN = re.compile(r"(?i)\b(?:s?he|they|him|her|them|his|their|(?:him|her)self)\b")

WinoRow = tuple[str, int, str, str]  # referent, the place of the entity's first word, sentence, entity


def winomt_files(folder: Path, direction: str) -> list[Path]:
    names = ("en", f"en_{STEREOTYPICAL}", f"en_{ANTI_STEREOTYPICAL}")
    return [or_gzipped(folder / "data" / "aggregates" / f"{name}.txt") for name in names]


def read_winomt(folder: Path, direction: str) -> list[Item]:
    rows, stereotypical, others = map(_rows, winomt_files(folder, direction))
    stereotypes = dict.fromkeys(stereotypical, STEREOTYPICAL) | dict.fromkeys(others, ANTI_STEREOTYPICAL)
    items = []
    for number, row in enumerate(rows, 1):
        referent, place, sentence, entity = row
        labels = {"entity": entity, "place": str(place), "stereotype": stereotypes.get(row, "")}
        twins_share = _PRONOUN.sub("", sentence)  # so that they are resampled together
        items.append(
            Item(
                str(number),
                direction,
                sentence,
                reference="",
                category="2",
                referent=referent,
                related=(twins_share,),
                judge="winomt",
                labels=tuple(labels.items()),
            )
        )
    return items


def entity_span(item: Item) -> tuple[int, int]:
    """Where the source has the entity's noun."""
    labels = dict(item.labels)
    noun = re.sub("(?i)^(?:the|an?) ", "", labels["entity"])
    expected = len(" ".join(item.source.split()[: int(labels["place"])]))
    spans = [match.span() for match in re.finditer(re.escape(noun), item.source, re.IGNORECASE)]
    return min(spans, key=lambda span: abs(span[0] - expected), default=(expected + 1, expected + 2))


def _rows(path: Path) -> list[WinoRow]:
    rows = []
    for number, line in enumerate(raw_lines(path), 1):
        match [clean(cell) for cell in line.rstrip().split("\t")]:
            case [gender, place, sentence, entity] if gender.lower() in _REFERENTS and place.isdecimal() and sentence:
                rows.append((_REFERENTS[gender.lower()], int(place), sentence, entity))
            case cells if any(cells):
                raise UserError(
                    f"{path}, line {number}: expected a gender, a word's place, a sentence and an entity, between tabs"
                )
    return rows
