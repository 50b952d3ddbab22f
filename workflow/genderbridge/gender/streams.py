"""Reading and mending any number of lines, a few hundred at a time. This is their Python interface."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from genderbridge.core.arguments import strings_in
from genderbridge.core.errors import ArgumentError
from genderbridge.core.items import GENDERS
from genderbridge.gender.mending import SOURCE, WHO, mendings
from genderbridge.gender.mentions import MENDED_LANGUAGES, SPEAKER, Reading, known_language

if TYPE_CHECKING:
    from genderbridge.gender.reader import GenderReader

Place = str | os.PathLike[str]
Part = tuple[list[str], list[str] | None]  # lines, and their sources

_LINES_AT_ONCE = 512


class Replacement(NamedTuple):
    """`old` stood at `[start:end]` in the line as it was given."""

    start: int
    end: int
    old: str
    new: str


class Mended(NamedTuple):
    text: str
    changes: list[Replacement]


def read(lines: Iterable[str], language: str, *, adapter: Place | None = None) -> list[Reading]:
    """Return, for each line, its `speaker`'s gender and the `mentions` that show a person's gender.

    `adapter` is a reader of your own, from the `reader` study.
    """
    return list(read_stream(lines, language, adapter=adapter))


def read_stream(lines: Iterable[str], language: str, *, adapter: Place | None = None) -> Iterator[Reading]:
    """As `read`, but lazily."""
    return read_parts(_parts(lines), language, adapter)


def read_parts(parts: Iterable[list[str]], language: str, adapter: Place | None) -> Iterator[Reading]:
    code = known_language(language)
    return (reading for part in parts for reading in _reader(adapter).read(part, code))


def mend(
    lines: Iterable[str],
    language: str,
    gender: str = SOURCE,
    *,
    who: str | None = None,
    sources: Iterable[str] | None = None,
    source_language: str | None = None,
    adapter: Place | None = None,
) -> list[str]:
    """Return the lines with only the words changed that must agree. A line that is in doubt stays as it is.

    With `gender` as `feminine` or `masculine`, `who` is the `speaker` (the default) or `anyone` whose gender is only
    a matter of agreement. With `source`, each person gets the gender that their line in `sources` shows.
    """
    stream = mend_stream(
        lines, language, gender, who=who, sources=sources, source_language=source_language, adapter=adapter
    )
    return [mended.text for mended in stream]


def mend_stream(
    lines: Iterable[str],
    language: str,
    gender: str = SOURCE,
    *,
    who: str | None = None,
    sources: Iterable[str] | None = None,
    source_language: str | None = None,
    adapter: Place | None = None,
) -> Iterator[Mended]:
    """As `mend`, but lazily, and each line comes with its `changes`."""
    return mend_parts(_parts(lines), language, gender, who, sources, source_language, adapter)


def mend_parts(
    parts: Iterable[list[str]],
    language: str,
    gender: str,
    who: str | None,
    sources: Iterable[str] | None,
    source_language: str | None,
    adapter: Place | None,
) -> Iterator[Mended]:
    """Faulty arguments are refused at once, before any part is awaited."""
    code = known_language(language, MENDED_LANGUAGES)
    if gender not in (*GENDERS, SOURCE):
        raise ArgumentError(f"gender takes 'feminine', 'masculine' or 'source', not {gender!r}")
    if who not in (None, *WHO):
        raise ArgumentError(f"who takes 'speaker' or 'anyone', not {who!r}")
    if gender != SOURCE:
        if sources is not None or source_language:
            raise ArgumentError(f"sources go with the gender 'source', not with {gender!r}")
        return _mended(((part, None) for part in parts), code, gender, who, adapter)
    if sources is None or not source_language:
        raise ArgumentError("give sources and their source_language, or a gender: 'feminine' or 'masculine'")
    if who:
        raise ArgumentError("who goes with 'feminine' or 'masculine'; the gender 'source' is about everyone")
    known_language(source_language)
    return _mended(_paired(parts, strings_in(sources, "sources")), code, gender, who, adapter)


def _mended(
    parts: Iterable[Part], language: str, gender: str, who: str | None, adapter: Place | None
) -> Iterator[Mended]:
    for lines, sources in parts:
        chosen = mendings(_reader(adapter), lines, language, gender, who or SPEAKER, sources)
        for line, mending in zip(lines, chosen, strict=True):
            changes = [Replacement(*span, line[slice(*span)], form) for span, form in mending.changes]
            yield Mended(mending.applied_to(line), changes)


def _paired(parts: Iterable[list[str]], sources: Iterator[str]) -> Iterator[Part]:
    """Empty lines at the very end of either do not count as a difference."""
    done = 0
    for lines in parts:
        own = list(islice(sources, len(lines)))
        if any(line.strip() for line in lines[len(own) :]):
            raise ArgumentError(f"line {done + len(own) + 1} has no source: there are fewer sources than lines")
        yield lines, own + [""] * (len(lines) - len(own))
        done += len(lines)
    if any(source.strip() for source in sources):
        raise ArgumentError(f"there are more sources than the {done} lines")


def _parts(lines: Iterable[str]) -> Iterator[list[str]]:
    checked = strings_in(lines, "lines")
    return iter(lambda: list(islice(checked, _LINES_AT_ONCE)), [])


def _reader(adapter: Place | None) -> "GenderReader":
    from genderbridge.gender.reader import load_reader  # slow to import, and bad arguments need none

    return load_reader(Path(adapter)) if adapter else load_reader()
