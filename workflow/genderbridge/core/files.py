"""The one place where text enters, and where files are written whole or not at all."""

import csv
import errno
import gzip
import hashlib
import json
import math
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import IO, Any

from genderbridge.core.errors import UserError

MAX_LINE_BYTES = 20_000
CSV_FORMAT_VERSION = 1  # of the layout of a study's CSV files
FORMULA = re.compile("'*[=+@-]")

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u206f\ufe00-\ufe0f\ufeff]"
    "|(?<![\u0600-\u0dff])[\u200c\u200d]"  # joiners are spelling in Arabic and Indic scripts
)
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')


def clean(text: str) -> str:
    """Composed accents, no invisible characters, and single plain spaces."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def decode_lines(stream: IO[bytes] | gzip.GzipFile, name: object, limit: int = MAX_LINE_BYTES) -> Iterator[str]:
    """The lines of a UTF-8 stream, not yet cleaned. Only LF ends a line."""
    number = 0
    try:
        for number, line in enumerate(iter(partial(stream.readline, limit + 3), b""), 1):
            line = line.removesuffix(b"\n").removesuffix(b"\r")
            if len(line) > limit:
                raise UserError(f"{name}, line {number}: longer than the limit of {limit:,} bytes")
            yield line.decode()
    except UnicodeDecodeError:
        raise UserError(f"{name}, line {number}: not UTF-8; save the file as UTF-8") from None
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise UserError(f"{name}, line {number + 1}: the archive is damaged ({error})") from None


def or_gzipped(path: Path) -> Path:
    """`path`, or its `.gz` neighbour if only that exists."""
    gzipped = path.with_name(path.name + ".gz")
    return gzipped if gzipped.exists() and not path.exists() else path


def raw_lines(path: Path, limit: int = MAX_LINE_BYTES) -> Iterator[str]:
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
        yield from decode_lines(stream, path, limit)


def read_lines(path: Path) -> Iterator[str]:
    return map(clean, raw_lines(path))


def aligned(sides: Sequence[tuple[object, Iterable[str]]]) -> Iterator[tuple[str, ...]]:
    """Zip named, line-aligned files. Empty lines at the very end do not count as a difference."""
    rows = zip_longest(*(lines for _, lines in sides))
    for shared, row in enumerate(rows):
        if None not in row:
            yield row
            continue
        counts, has_text = [shared + (line is not None) for line in row], any(row)
        for later in rows:
            counts = [count + (line is not None) for count, line in zip(counts, later, strict=True)]
            has_text = has_text or any(later)
        if has_text:
            lengths = ", ".join(f"{name} has {n}" for (name, _), n in zip(sides, counts, strict=True))
            raise UserError(f"line {shared + 1}: the files differ in their number of lines: {lengths}")


def read_aligned(*paths: Path) -> Iterator[tuple[str, ...]]:
    return aligned([(path, read_lines(path)) for path in paths])


def read_table(path: Path, required: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row of a tab-separated file by upper-case column name, after its place for messages.

    A row never spans lines, so a stray quote stays text and cannot swallow the rows after it.
    """
    header: list[str] = []
    for number, line in enumerate(raw_lines(path), 1):
        place = f"{path}, line {number}"
        cells = [_unquoted(clean(cell)) for cell in line.split("\t")]
        if not any(cells):
            continue
        if not header:
            if "\r" in line.rstrip():
                raise UserError(f"{place}: its lines end in CR alone; save the file with LF or CRLF line ends")
            header = [_column_name(cell) for cell in cells]
            _check_header(header, required, place)
        elif any(cells[len(header) :]):
            raise UserError(f"{place}: {len(cells)} cells under {len(header)} columns; is a tab in the text?")
        else:
            yield place, dict(zip_longest(header, cells[: len(header)], fillvalue=""))
    if not header:
        raise UserError(f"{path}: the file is empty")


def _unquoted(cell: str) -> str:
    quoted = _QUOTED_CELL.fullmatch(cell)
    return quoted[1].replace('""', '"').strip() if quoted else cell


def _column_name(cell: str) -> str:
    return re.sub("[ _]", "-", cell.upper())


def _check_header(header: Sequence[str], required: Sequence[str], place: str) -> None:
    if missing := [name for name in required if name not in header]:
        raise UserError(f"{place}: no column {', '.join(missing)}; a tab-separated header must come first")
    if repeated := sorted({name for name in header if name and header.count(name) > 1}):
        raise UserError(f"{place}: more than one column is named {', '.join(repeated)}")


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path` once it is written in full."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial_path = path.with_name(f".{path.name}.partial")
    try:
        yield partial_path
        partial_path.replace(path)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise UserError(f"no space is left for {path}; free some, and the same command carries on") from None
        raise
    finally:
        partial_path.unlink(missing_ok=True)


def write_lines(path: Path, lines: Iterable[str]) -> None:
    with atomic(path) as target, target.open("w", encoding="utf-8", newline="\n") as stream:
        stream.writelines(line + "\n" for line in lines)


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """CSV, or tab-separated text if the name ends in `.tsv`."""
    with atomic(path) as target, target.open("w", encoding="utf-8", newline="") as stream:
        if path.suffix == ".tsv":
            _write_rows(stream, columns, rows, "\t")
        else:
            write_csv(stream, columns, rows)


def write_csv(stream: IO[str], columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """An undefined number is left empty, and text that a spreadsheet would run gets a leading apostrophe."""
    _write_rows(stream, columns, ({name: _csv_cell(cell) for name, cell in row.items()} for row in rows), ",")


def _csv_cell(cell: object) -> object:
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell + 0.0:.7g}"
    return "'" + cell if isinstance(cell, str) and FORMULA.match(cell) else cell


def _write_rows(stream: IO[str], columns: Sequence[str], rows: Iterable[Mapping[str, object]], delimiter: str) -> None:
    writer = csv.DictWriter(stream, columns, delimiter=delimiter, lineterminator="\n", extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)


def write_json(path: Path, value: object) -> None:
    write_lines(path, [json.dumps(value, indent=1, ensure_ascii=False)])


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def require_known_format(path: Path, version: int, newest: int) -> None:
    if version > newest:
        raise UserError(f"{path} has format version {version}; upgrade genderbridge")


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def fingerprint(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
