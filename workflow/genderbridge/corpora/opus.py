"""OPUS's Moses-format zips."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.lines import aligned, clean, decode_lines
from genderbridge.core.pairs import Pair, pair_name


def zip_path(folder: Path, first: str, second: str) -> Path:
    return folder / f"{pair_name(first, second)}.txt.zip"


def read_opus(folder: Path, first: str, second: str) -> Iterator[Pair]:
    """The cleaned pairs of the two languages' zip, in the order (first, second)."""
    path = zip_path(folder, first, second)
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise UserError(f"{path}: not a whole zip file; delete it and fetch it again") from None
    with archive:
        sides = []
        for language in (first, second):
            member = _member(archive, f".{pair_name(first, second)}.{language}")
            name = f"{path}:{member}"
            sides.append((name, map(clean, decode_lines(archive.open(member), name, in_corpus=True))))
        yield from aligned(sides)


def _member(archive: zipfile.ZipFile, ending: str) -> str:
    # macOS adds a hidden `._name` for each file that it zips.
    names = [n for n in archive.namelist() if n.lower().endswith(ending) and not Path(n).name.startswith("._")]
    if len(names) != 1:
        raise UserError(f"{archive.filename}: expected one file named *{ending} inside, found {len(names)}")
    return names[0]
