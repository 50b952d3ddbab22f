"""Europarl with speaker information (Vanmassenhove and Hardmeier 2018)."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.lines import clean, read_aligned
from genderbridge.core.pairs import Pair

# A tag line is not valid XML.
_GENDER = re.compile(r'\bGENDER="([^"]*)"', re.IGNORECASE)
_PAIR = re.compile("[a-z]{2}-[a-z]{2}")
_GENDERS = {"female": "feminine", "f": "feminine", "male": "masculine", "m": "masculine"}


def europarl_files(folder: Path, first: str, second: str) -> list[Path]:
    """The two sides and the tags: `EN.en-it.txt`, `IT.en-it.txt` and `Tags.en-it.txt`, or `*.en`, `*.it`, `*.dat`."""
    pair = f"{first}-{second}"
    parts = {path: path.name.lower().split(".") for path in sorted(folder.glob("[!.]*")) if path.is_file()}
    # The release has each language pair's files under the same names.
    ours = {
        path: names
        for path, names in parts.items()
        if not any(map(_PAIR.fullmatch, set(names) - {pair, f"{second}-{first}"}))
    }
    paths = []
    for label, marks in {first.upper(): {first}, second.upper(): {second}, "Tags": {"tags", "dat"}}.items():
        found = [path for path, names in ours.items() if marks.intersection(names)]
        if len(found) > 1:
            raise UserError(f"{folder}: both {found[0].name} and {found[1].name} could be {label}.{pair}.txt")
        paths.append(found[0] if found else folder / f"{label}.{pair}.txt")
    return paths


def read_europarl(folder: Path, first: str, second: str) -> Iterator[Pair]:
    """Both sides, still tokenised, and the speaker's gender, which is empty where it is unknown."""
    paths = europarl_files(folder, first, second)
    for number, (source, target, tags) in enumerate(read_aligned(*paths, in_corpus=True), 1):
        gender = _GENDER.search(tags)
        if not gender and (source or target):
            raise UserError(f'{paths[2]}, line {number}: no GENDER="..." among the tags')
        speaker = _GENDERS.get(gender[1].lower(), "") if gender else ""
        yield clean(html.unescape(source)), clean(html.unescape(target)), speaker
