"""Outputs that were made elsewhere, in a file as toolkits write it."""

import re
from collections.abc import Sequence
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.files import checksum
from genderbridge.core.lines import clean, raw_lines
from genderbridge.core.pairs import sentence_key
from genderbridge.systems.system import System

_FAIRSEQ = re.compile(r"([HD])-(\d+)\t[^\t]*\t?(.*)")
_FIELDS = re.compile(r"\|\|\||\t")
_BYTE_LEVEL = re.compile(r"(?:^| )Ġ\w+ (?:\S+ )*?Ġ\w")


class OutputFile(System):
    """A line for each source. `{source}` and `{target}` in its path become language codes."""

    def __init__(self, path: str) -> None:
        self._path = path

    def translate_lines(self, lines: Sequence[str], source: str, target: str) -> list[str]:
        return read_output_file(file_for(self._path, source, target), lines) if lines else []

    def describe(self, source: str, target: str) -> dict[str, str]:
        path = file_for(self._path, source, target)
        return {"file": path.name, "revision": checksum(path) if path.is_file() else "a pipe"}

    def _through(self, via: str) -> System:
        raise UserError(f"{self._path} holds finished outputs, which cannot be pivoted")


def file_for(path: str, source: str, target: str) -> Path:
    return Path(path.replace("{source}", source).replace("{target}", target)).expanduser()


def read_output_file(path: Path, sources: Sequence[str]) -> list[str]:
    """`sources` are the test's, and may be empty strings. Subword marks are left for `plain_text`."""
    lines = list(raw_lines(path))
    if any(map(_FAIRSEQ.fullmatch, lines)):
        lines = _fairseq_hypotheses(lines, path)
    if len(lines) < len(sources) or any(map(clean, lines[len(sources) :])):
        marks = "; its lines hold |||, as an n-best list's do" if lines and "|||" in lines[0] else ""
        raise UserError(f"{path} has {len(lines)} lines, but the test set has {len(sources)}{marks}")
    for number, line in enumerate(lines, 1):
        if _BYTE_LEVEL.search(line):
            raise UserError(f"{path}, line {number}: Ġ marks byte-level subwords; decode them with their tokeniser")
    return list(map(clean, _without_sources(lines[: len(sources)], sources, path)))


def _fairseq_hypotheses(lines: Sequence[str], path: Path) -> list[str]:
    """By their numbers, since fairseq sorts by length. `D-` lines are the `H-` lines, detokenised."""
    found = [match for line in lines if (match := _FAIRSEQ.fullmatch(line))]
    kind = "D" if any(match[1] == "D" for match in found) else "H"
    numbered = sorted((int(match[2]), match[3]) for match in found if match[1] == kind)
    for wanted, (number, _) in enumerate(numbered):
        if number != wanted:
            fault = f"{kind}-{number} is there twice" if number < wanted else f"{kind}-{wanted} is missing"
            raise UserError(f"{path}: fairseq's {fault}; it needs one hypothesis for each source")
    return [text for _, text in numbered]


def _without_sources(lines: Sequence[str], sources: Sequence[str], path: Path) -> Sequence[str]:
    """A file may set each source beside its translation, on either side of ||| or a tab."""
    rows = [_FIELDS.split(line) for line in lines]
    if all(len(row) == 2 or not any(map(clean, row)) for row in rows) and any(len(row) == 2 for row in rows):
        for side in (0, 1):
            # Most will do, because a test set's sources are corrected after outputs were made.
            echoes = sum(
                sentence_key(row[side]) == sentence_key(source)
                for row, source in zip(rows, sources, strict=True)
                if len(row) == 2 and sentence_key(source)
            )
            if 2 * echoes > sum(map(bool, sources)):
                return [row[1 - side] if len(row) == 2 else "" for row in rows]
    marked = [n for n, line in enumerate(lines, 1) if "|||" in line]
    tabbed = [n for n, line in enumerate(lines, 1) if "\t" in line.strip()]
    if marked or 2 * len(tabbed) > len(lines):
        raise UserError(
            f"{path}, line {(marked or tabbed)[0]}: {'|||' if marked else 'a tab'} separates fields, and they are not "
            "the test's source and its translation; keep the translation alone"
        )
    return lines
