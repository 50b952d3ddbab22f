"""Tables as LaTeX that needs booktabs and nothing else, and a document that holds them all.

One file serves a one-column and a two-column layout. It fits a column of ACL's style, or else is a `table*` that fits
the narrowest standard page. Its type has a fixed size, so that the document's own does not change its width.
"""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from genderbridge.report import layout
from genderbridge.report.layout import DIGIT_SPACE
from genderbridge.report.table import Block, Cell, Table

COLUMN_WIDTH, PAGE_WIDTH, PAGE_HEIGHT = 219, 345, 535  # in points

_SYMBOLS = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: f"${character}$" for character in "<>|"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "[": "{[}",  # after a line break, a bare bracket or star would be read as its argument
    "*": "{*}",
    "`": "{`}",
    "−": "$-$",
    "±": r"$\pm$",
    "–": "--",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    "↔": r"$\leftrightarrow$",
    "γ": r"$\gamma$",
    "λ": r"$\lambda$",
    "Δ": r"$\Delta$",
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
    "\u00a0": "~",
    DIGIT_SPACE: r"\enspace{}",
}
_ESCAPES = str.maketrans(_SYMBOLS)
_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030c\u0327"  # those that pdflatex's default fonts can set on any letter
_LONG_WORD = re.compile(r"\S{30,}")
_RULE_HEIGHT, _CAPTION_LINE, _CAPTION_SIZE = 6.5, 14.5, 12  # in points, in a 12-point document


class Style(NamedTuple):
    size: int  # of the type, in points
    padding: int  # on each side of a cell, in points
    wraps: bool = True  # long labels and headings
    stacks: bool = False  # notes under their numbers

    def arranged(self, table: Table) -> Table:
        if self.stacks:
            table = table.with_cells(lambda cell: replace(cell, note="", interval=cell.note))
        else:
            table = _with_aligned_notes(table.with_cells(lambda cell: replace(cell, interval="")))
        return layout.wrapped(table) if self.wraps else table

    def width(self, table: Table) -> float:
        return self.size * layout.table_width(table, 2 * self.padding / self.size)

    def height(self, *tables: Table) -> float:
        rules = sum(len(table.heading_rows()) + len(table.blocks) + 2 for table in tables)
        return 1.2 * self.size * sum(map(layout.line_count, tables)) + _RULE_HEIGHT * rules

    def split(self, table: Table) -> list[Table]:
        """Into groups of columns that each fit the page."""
        arranged = self.arranged(table)
        groups = layout.column_groups(arranged, lambda part: self.width(part) <= PAGE_WIDTH)
        return [arranged.with_columns(group) for group in groups]


# From the best to read to the tightest. No table is set smaller: it is split.
_TIGHT, _STACKED = Style(8, 3), Style(8, 3, stacks=True)
_STYLES = (Style(9, 4, wraps=False), Style(9, 4), _TIGHT)


def escape(text: str) -> str:
    """The text as LaTeX. Hyphens in a row are kept apart, or TeX would join them into a dash."""
    return "{}".join(piece.translate(_ESCAPES) for piece in re.split("(?<=-)(?=-)", text))


def to_latex(table: Table, name: str) -> str:
    """One float, and more of them where the table is longer than a page."""
    caption, label = _spelt_out(table.full_caption), _label("tab", name)
    space, style, panels = _panels(_with_texts_spelt_out(table))
    caption_height = _CAPTION_LINE * (1 + math.ceil(layout.text_width(caption) * _CAPTION_SIZE / space))
    room = PAGE_HEIGHT - caption_height
    floats: list[list[Table]] = [[]]
    for panel in panels:
        for part in layout.row_parts(panel, lambda rows: style.height(rows) <= room):
            if floats[-1] and style.height(*floats[-1], part) > room:
                floats.append([])
            floats[-1].append(part)

    kind, places = ("table", "tbp") if space == COLUMN_WIDTH else ("table*", "tp")
    lines = []
    for place, parts in enumerate(floats):
        heading = rf"\tablename~\ref{{{label}}}, continued.\par" if place else _caption(caption, label)
        lines += [
            rf"\begin{{{kind}}}[{places}]",
            r"\centering",
            heading,
            rf"\medskip\fontsize{{{style.size}}}{{{1.2 * style.size:g}}}\selectfont"
            rf"\setlength{{\tabcolsep}}{{{style.padding}pt}}",
            "\n\\par\\medskip\n".join("\n".join(_tabular(part)) for part in parts),
            rf"\end{{{kind}}}",
        ]
    return "\n".join(lines)


def figure_to_latex(name: str, caption: str, width: float) -> str:
    """For a figure of that width in points. It needs graphicx."""
    kind = "figure" if width <= COLUMN_WIDTH else "figure*"
    size = rf"width={width:.0f}pt,height=0.88\textheight,keepaspectratio"
    return "\n".join(
        [
            rf"\begin{{{kind}}}[tp]",
            r"\centering",
            rf"\includegraphics[{size}]{{figures/{name}.pdf}}",
            _caption(_spelt_out(caption), _label("fig", name)),
            rf"\end{{{kind}}}",
        ]
    )


def document(title: str, summary: str, table_names: Iterable[str], figures: Iterable[str]) -> str:
    floats = [*(rf"\input{{tables/{name}}}" for name in table_names), r"\clearpage", *figures]
    lines = [
        "% Compile twice with pdflatex. The class option twocolumn works too.",
        r"\documentclass[11pt,a4paper]{article}",
        r"\usepackage[margin=2.5cm]{geometry}",
        r"\usepackage{booktabs,graphicx}",
        r"\setlength{\columnsep}{0.6cm}",
        rf"\extrafloats{{{4 * len(floats)}}}",
        rf"\maxdeadcycles={100 + 8 * len(floats)}",  # TeX takes a long run of floats without text for a loop
        r"\renewcommand{\topfraction}{0.95}\renewcommand{\textfraction}{0}",
        r"\makeatletter\setlength{\@fptop}{0pt}\setlength{\@fpsep}{24pt}",
        r"\setlength{\@dblfptop}{0pt}\setlength{\@dblfpsep}{24pt}\makeatother",
        rf"\title{{{_breakable(_spelt_out(title))}}}\author{{}}\date{{}}",
        r"\begin{document}",
        r"\maketitle",
        rf"\noindent\sloppy {_breakable(_spelt_out(summary))}",
    ]
    return "\n".join([*lines, *floats, r"\end{document}"])


def _panels(table: Table) -> tuple[int, Style, list[Table]]:
    """The space that the table takes, its style, and the table itself or the groups of its columns."""
    for space, style in [*product((COLUMN_WIDTH, PAGE_WIDTH), _STYLES), (PAGE_WIDTH, _STACKED)]:
        if style.width(arranged := style.arranged(table)) <= space:
            return space, style, [arranged]
    splits = {style: style.split(table) for style in (_TIGHT, _STACKED)}
    shortest = min(splits, key=lambda style: style.height(*splits[style]))
    return PAGE_WIDTH, shortest, splits[shortest]


def _spelt_out(text: str) -> str:
    """A character that pdflatex would stop at becomes its code point."""

    def is_set(character: str) -> bool:
        parts = unicodedata.normalize("NFD", character)
        is_latin = parts[0].isascii() and character < "\u0180" and set(parts[1:]) <= set(_ACCENTS)
        return is_latin or character in _SYMBOLS or character in "ßæÆœŒøØłŁ‘’“”"

    return "".join(character if is_set(character) else f"<U+{ord(character):04X}>" for character in text)


def _with_texts_spelt_out(table: Table) -> Table:
    table = table.with_cells(lambda cell: replace(cell, text=_spelt_out(cell.text)))
    return replace(table, headings=[tuple(map(_spelt_out, path)) for path in table.headings])


def _with_aligned_notes(table: Table) -> Table:
    """Columns are set flush right, so a shorter note is padded to keep the numbers before it in line."""
    widths = [max(layout.text_width(cell.note) for cell in column) for column in zip(*table.rows, strict=True)]

    def padded(cell: Cell, width: float) -> Cell:
        missing = round((width - layout.text_width(cell.note)) / layout.text_width(DIGIT_SPACE))
        return replace(cell, note=cell.note + DIGIT_SPACE * missing)

    return replace(table, blocks=[[list(map(padded, row, widths)) for row in block] for block in table.blocks])


def _label(kind: str, name: str) -> str:
    return f"{kind}:{re.sub('[^A-Za-z0-9]+', '-', name)}"


def _caption(text: str, label: str) -> str:
    return rf"\sloppy\caption{{{_breakable(text)}}}" + "\n" + rf"\label{{{label}}}"


def _breakable(text: str) -> str:
    """Escaped, with places to break a word that is longer than a line, as a system's command can be."""
    pieces = _LONG_WORD.sub(lambda word: "\n".join(re.findall(".{1,10}", word[0])), text).split("\n")
    return r"\allowbreak{}".join(map(escape, pieces))


def _tabular(table: Table) -> Iterator[str]:
    labels = len(table.label_headings)
    yield rf"\begin{{tabular}}{{{'l' * labels}{'r' * len(table.headings)}}}"
    yield r"\toprule"
    *upper, lowest = table.heading_rows()
    for headings in upper:
        yield from _spanning(headings, labels)
    names = [*map(escape, table.label_headings), *(_lines(text, "b", "r") + " &" * (n - 1) for text, n in lowest)]
    yield " & ".join(names) + r" \\"
    for block in table.blocks:
        yield r"\midrule"
        yield from _body(table, block)
    yield r"\bottomrule"
    yield r"\end{tabular}"


def _spanning(headings: list[tuple[str, int]], labels: int) -> list[str]:
    cells, rules, column = [""] * labels, [], labels + 1
    for text, span in headings:
        cells.append(rf"\multicolumn{{{span}}}{{c}}{{{_lines(text, 'b', 'c')}}}")
        if text:
            rules.append(rf"\cmidrule(lr){{{column}-{column + span - 1}}}")
        column += span
    return [" & ".join(cells) + r" \\", "".join(rules)]


def _body(table: Table, block: Block) -> Iterator[str]:
    for row in table.without_repeats(block):
        yield " & ".join(map(_cell, row)) + r" \\"


def _cell(cell: Cell) -> str:
    text = _lines(cell.text, "t", "l")
    if cell.bold:
        text = rf"\textbf{{{text}}}"
    if cell.underlined:
        text = rf"\underline{{{text}}}"
    text += escape(cell.flag + (f" {cell.note}" if cell.note else ""))
    return _stack([text, escape(cell.interval)], "t", "r") if cell.interval else text


def _lines(text: str, vertical: str, horizontal: str) -> str:
    return _stack(map(escape, text.split("\n")), vertical, horizontal) if "\n" in text else escape(text)


def _stack(lines: Iterable[str], vertical: str, horizontal: str) -> str:
    return rf"\begin{{tabular}}[{vertical}]{{@{{}}{horizontal}@{{}}}}" + r"\\".join(lines) + r"\end{tabular}"
