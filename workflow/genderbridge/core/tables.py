"""Tables as spreadsheets, R and people save them, and as we write them."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from pathlib import Path
from typing import IO, NamedTuple

from genderbridge.core.errors import UserError
from genderbridge.core.files import atomic
from genderbridge.core.lines import clean, raw_lines

CSV_FORMAT_VERSION = 1  # of the layout of a study's CSV files
FORMULA = re.compile("'*[=+@-]")
MISSING = "NA"  # R's empty cell

_SEPARATORS = "\t,;"
_MOST_LINES_ABOVE_HEADER = 50
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')
# A cell that goes on in the next line, and the line in which it ends.
_OPEN_CELL = re.compile(r'(?:^|\t)"(?:[^"\t]|"")*+$')
_CLOSED_CELL = re.compile(r'(?:[^"\t]|"")*+"(?:\t|$)')


class Header(NamedTuple):
    names: list[str]  # in upper case, with hyphens between words
    separator: str
    line: int


def read_header(lines: Iterator[str], required: Sequence[str], path: Path) -> Header:
    """Reads up to the first line that names the required columns, past any title."""
    candidates = []
    for number, line in enumerate(islice(lines, _MOST_LINES_ABOVE_HEADER), 1):
        for separator in _SEPARATORS:
            header = Header([column_name(_cell(cell)) for cell in line.split(separator)], separator, number)
            if set(required) <= set(header.names):
                if repeated := sorted({name for name in header.names if name and header.names.count(name) > 1}):
                    raise UserError(f"{path}, line {number}: more than one column is named {', '.join(repeated)}")
                return header
            if any(header.names):
                candidates.append(header)
    if not candidates:
        raise UserError(f"{path}: the file is empty")
    closest = max(candidates, key=lambda header: len(set(required) & set(header.names)))
    missing = [name for name in required if name not in closest.names]
    raise UserError(f"{path}, line {closest.line}: no column {', '.join(missing)}")


def column_name(cell: str) -> str:
    """A heading in the spelling of `Header.names`."""
    return re.sub("[ _.]", "-", cell.upper())  # R reads WRONG-REF as WRONG.REF


def read_table(path: Path, required: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row by column name, after its place for messages."""
    lines = raw_lines(path)
    names, separator, above = read_header(lines, required, path)
    for number, cells in _tabbed_rows(lines) if separator == "\t" else _csv_rows(lines, separator, path, above):
        place, cells = f"{path}, line {above + number}", ["" if cell == MISSING else cell for cell in cells]
        if any(cells[len(names) :]):
            raise UserError(f"{place}: {len(cells)} cells under {len(names)} columns; is {separator!r} in the text?")
        if any(cells):
            yield place, dict(zip_longest(names, cells[: len(names)], fillvalue=""))


def _csv_rows(lines: Iterable[str], separator: str, path: Path, above: int) -> Iterator[tuple[int, list[str]]]:
    ended = (line.replace("\r", " ") + "\n" for line in lines)
    reader, number = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield number, list(map(clean, cells))
            number = reader.line_num + 1
    except csv.Error:
        raise UserError(f"{path}, line {above + number}: a quoted cell is not closed where the cell ends") from None


def _tabbed_rows(stream: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Many such files are not quoted at all. So a quoted cell holds no tab, and a stray quote swallows no row."""
    lines, end = list(stream), 0
    while (start := end) < len(lines):
        row, end = lines[start], start + 1
        while _OPEN_CELL.search(row):
            closing = next((n for n in range(end, len(lines)) if re.search('["\t]', lines[n].replace('""', ""))), None)
            if closing is None or not _CLOSED_CELL.match(lines[closing]):
                break
            row, end = " ".join([row, *lines[end : closing + 1]]), closing + 1
        yield start + 1, list(map(_cell, row.split("\t")))


def _cell(text: str) -> str:
    quoted = _QUOTED_CELL.fullmatch(text := clean(text))
    return quoted[1].replace('""', '"').strip() if quoted else text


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
        return "" if math.isnan(cell) else f"{cell:z.7g}"  # `z` writes -0 as 0
    return "'" + cell if isinstance(cell, str) and FORMULA.match(cell) else cell


def _write_rows(stream: IO[str], columns: Sequence[str], rows: Iterable[Mapping[str, object]], delimiter: str) -> None:
    writer = csv.DictWriter(stream, columns, delimiter=delimiter, lineterminator="\n", extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
