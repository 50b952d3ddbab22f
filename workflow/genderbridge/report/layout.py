"""Measuring a table, and cutting it into parts that fit. Lengths are in ems of its type."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from genderbridge.report.table import Block, Cell, Table

DIGIT_SPACE = "\u2007"

# Upper bounds in Computer Modern at 8 points, which is wider than Times and than itself at larger sizes.
_WIDTHS = {
    ".,:;'!il|[]": 0.3,
    " \u00a0fj-": 0.36,
    "()Irst†‡": 0.43,
    f'0123456789acegoz/*"–↑↓{DIGIT_SPACE}': 0.54,
    "bdhknpquvxySJγλ": 0.62,
    "MW↔": 1.1,
    "m%Δ": 0.89,
}
_WIDTH_OF = {character: width for characters, width in _WIDTHS.items() for character in characters}
_OTHER_WIDTH, _BOLD = 0.84, 1.16
_WIDEST_LABEL, _NARROWEST_HEADING, _WIDEST_WORD = 14, 4.5, 9


def text_width(text: str) -> float:
    return max(sum(_WIDTH_OF.get(character, _OTHER_WIDTH) for character in line) for line in text.split("\n"))


def cell_width(cell: Cell) -> float:
    """Its note follows its text, and its interval stands under both."""
    rest = cell.flag + (f" {cell.note}" if cell.note else "")
    return max(text_width(cell.text) * (_BOLD if cell.bold else 1) + text_width(rest), text_width(cell.interval))


def table_width(table: Table, gap: float) -> float:
    """`gap` is the space between columns, half of which also lies at each end."""
    widths, labels = _body_widths(table), len(table.label_headings)
    label_widths = [max(widths[n], text_width(heading)) for n, heading in enumerate(table.label_headings)]
    widths = widths[labels:]
    for headings in reversed(table.heading_rows()):
        start = 0
        for text, span in headings:  # as in TeX, the last column makes room for a heading that is too wide
            spanned = sum(widths[start : start + span]) + gap * (span - 1)
            widths[start + span - 1] += max(0, text_width(text) - spanned)
            start += span
    return sum(width + gap for width in label_widths + widths)


def wrapped(table: Table) -> Table:
    """With line breaks in long labels, and in headings that are wider than what stands under them."""
    labels = len(table.label_headings)
    widths = _body_widths(table)[labels:]

    def heading(path: tuple[str, ...]) -> str:
        below = sum(width for own, width in zip(table.headings, widths, strict=True) if own[: len(path)] == path)
        text = path[-1].replace(" ↑", "\u00a0↑").replace(" ↓", "\u00a0↓")
        longest_word = max(map(text_width, text.split(" ")))
        return _wrap(text, max(below, _NARROWEST_HEADING, min(longest_word, _WIDEST_WORD)))

    def label(cell: Cell) -> Cell:
        return replace(cell, text=_wrap(cell.text, _WIDEST_LABEL))

    return replace(
        table,
        headings=[tuple(heading(path[: level + 1]) for level in range(len(path))) for path in table.headings],
        blocks=[[[*map(label, row[:labels]), *row[labels:]] for row in block] for block in table.blocks],
    )


def column_groups(table: Table, fits: Callable[[Table], bool]) -> list[list[int]]:
    """The columns of each part. Those under one heading stay together where they can."""

    def whole_groups(columns: list[int], level: int) -> Iterator[list[int]]:
        if len(columns) == 1 or fits(table.with_columns(columns)):
            yield columns
            return
        # A column with no heading at this level is a group of its own.
        keys = {n: table.headings[n][level] if level < len(table.headings[n]) else n for n in columns}
        for _, run in groupby(columns, keys.get):
            yield from whole_groups(list(run), level + 1)

    parts: list[list[int]] = []
    for group in whole_groups(list(range(len(table.headings))), 0):
        if parts and fits(table.with_columns(parts[-1] + group)):
            parts[-1] += group
        else:
            parts.append(group)
    return parts


def row_parts(table: Table, fits: Callable[[Table], bool]) -> list[Table]:
    """The table cut between its blocks, and within a block that is too long by itself."""
    parts = [replace(table, blocks=[])]
    for whole in table.blocks:
        for block in _runs(whole, lambda rows: fits(replace(table, blocks=[rows]))):
            if parts[-1].blocks and not fits(replace(table, blocks=[*parts[-1].blocks, block])):
                parts.append(replace(table, blocks=[]))
            parts[-1].blocks.append(block)
    return parts


def line_count(table: Table) -> int:
    headings = sum(max(text.count("\n") for text, _ in row) + 1 for row in table.heading_rows())
    return headings + sum(max(cell.text.count("\n") + bool(cell.interval) for cell in row) + 1 for row in table.rows)


def _runs(rows: Block, fits: Callable[[Block], bool]) -> list[Block]:
    if len(rows) == 1 or fits(rows):
        return [rows]
    half = (len(rows) + 1) // 2
    return _runs(rows[:half], fits) + _runs(rows[half:], fits)


def _body_widths(table: Table) -> list[float]:
    return [max(map(cell_width, column)) for column in zip(*table.rows, strict=True)]


def _wrap(text: str, width: float) -> str:
    for length in range(min(len(text), int(width / min(_WIDTHS.values()))), 0, -1):
        if text_width(lines := "\n".join(textwrap.wrap(text, length))) <= width:
            return lines
    return text
