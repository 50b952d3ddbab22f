"""Europarl with speaker information (Vanmassenhove and Hardmeier 2018)."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.files import clean, or_gzipped, read_aligned
from genderbridge.core.pairs import Pair

# A tag line is not valid XML.
_GENDER = re.compile(r'\bGENDER="([^"]*)"', re.IGNORECASE)
_GENDERS = {"female": "feminine", "f": "feminine", "male": "masculine", "m": "masculine"}


def europarl_files(folder: Path, first: str, second: str) -> list[Path]:
    """The two sides and the tags: the files whose names end in, or hold, `.<language>` and `.dat`."""
    paths = []
    for mark in (first, second, "dat"):
        found = [path for path in sorted(folder.glob("*")) if mark in path.name.lower().split(".")[1:]]
        if len(found) > 1:
            raise UserError(f"{folder}: more than one file has .{mark} in its name: {found[0].name}, {found[1].name}")
        paths.append(found[0] if found else or_gzipped(folder / f"europarl.{first}-{second}.{mark}"))
    return paths


def read_europarl(folder: Path, first: str, second: str) -> Iterator[Pair]:
    """Both sides, still tokenised, and the speaker's gender, which is empty where it is unknown."""
    paths = europarl_files(folder, first, second)
    for number, (source, target, tags) in enumerate(read_aligned(*paths), 1):
        gender = _GENDER.search(tags)
        if not gender and (source or target):
            raise UserError(f'{paths[2]}, line {number}: no GENDER="..." among the tags')
        speaker = _GENDERS.get(gender[1].lower(), "") if gender else ""
        yield clean(html.unescape(source)), clean(html.unescape(target)), speaker
