"""MuST-C, whose pairs all hold English, and the multiway join that gives the other pairs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.lines import aligned, or_gzipped, read_lines
from genderbridge.core.pairs import Pair

SPLITS = {"train": "train", "valid": "dev", "test": "tst-COMMON"}

# Each row is one flow mapping on one line. A YAML parser would take minutes over a full release.
_TALK = re.compile(r"""\bwav:\s*["']?([^,}"']+)""")


def split_paths(folder: Path, language: str, split: str) -> list[Path]:
    """The English text, its translation and the list of segments."""
    name = SPLITS[split]
    text = folder / f"en-{language}" / "data" / name / "txt"
    return [or_gzipped(text / f"{name}.{ending}") for ending in ("en", language, "yaml")]


def read_mustc(folder: Path, languages: Sequence[str], split: str) -> Iterator[Pair]:
    """The lines that all the languages share, joined on talk and English line.

    The English line alone would pair one speaker's feminine words with another's masculine ones.
    """
    first, *others = [language for language in languages if language != "en"]
    tables = {language: dict(_segments(folder, language, split)) for language in others}
    for key, translation in _segments(folder, first, split):
        if all(key in table for table in tables.values()):
            row = {"en": key[1], first: translation} | {code: table[key] for code, table in tables.items()}
            if key[1] or not others:  # an empty English line identifies nothing
                yield tuple(row[language] for language in languages)


def _segments(folder: Path, language: str, split: str) -> Iterator[tuple[tuple[str, str, int], str]]:
    """Each translation under its talk, its English line, and how often the talk has had that line."""
    english, translated, segments = split_paths(folder, language, split)
    sides = [
        (english, read_lines(english, in_corpus=True)),
        (translated, read_lines(translated, in_corpus=True)),
        (segments, _talks(segments)),
    ]
    seen: Counter[int] = Counter()
    for line, translation, talk in aligned(sides):
        said = hash((talk, line))
        seen[said] += 1
        yield (talk, line, seen[said]), translation


def _talks(path: Path) -> Iterator[str]:
    for number, line in enumerate(read_lines(path), 1):
        if talk := _TALK.search(line):
            yield talk[1].strip()
        elif line and line != "---" and not line.startswith("#"):
            raise UserError(f"{path}, line {number}: expected one segment a line, with `wav:` naming its talk")
