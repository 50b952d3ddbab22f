"""Tables as LaTeX. They need booktabs and nothing else."""

import re

from genderbridge.report.table import Cell, Table

_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: f"${character}$" for character in "<>|"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "[": "{[}",  # after a line break, a bare bracket or star would be read as its argument
        "*": "{*}",
        "−": "$-$",
        "±": r"$\pm$",
        "–": "--",
        "↑": r"$\uparrow$",
        "↓": r"$\downarrow$",
        "↔": r"$\leftrightarrow$",
        "γ": r"$\gamma$",
        "λ": r"$\lambda$",
    }
)
_ROWS_ON_A_PAGE = 38


def escape(text: str) -> str:
    return text.translate(_ESCAPES)


def to_latex(table: Table, label: str) -> str:
    size, spacing = _type_size(table)
    lines = [
        r"\begin{table}[tbp]",
        rf"\caption{{{escape(table.caption)}}}",
        rf"\label{{tab:{re.sub('[^A-Za-z0-9]+', '-', label)}}}",
        rf"\smallskip\{size}\setlength{{\tabcolsep}}{{{spacing}pt}}",
        r"\noindent\makebox[\linewidth]{%",
        rf"\begin{{tabular}}{{{'l' * len(table.label_headings)}{'r' * len(table.headings)}}}",
        r"\toprule",
    ]
    *upper, lowest = table.heading_rows()
    for headings in upper:
        lines += _spanning(headings)
    lines.append(" & ".join(escape(text) + " &" * (span - 1) for text, span in lowest) + r" \\")
    for block in table.blocks:
        lines += [r"\midrule", *(" & ".join(map(_cell, row)) + r" \\" for row in block)]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}}", r"\end{table}"])


def _type_size(table: Table) -> tuple[str, float]:
    """The largest type, with its column spacing in points, at which the table fits a page."""
    rows = [row for block in table.blocks for row in block]
    characters = sum(2 + max(len(cell.text + cell.note) for cell in column) for column in zip(*rows, strict=True))
    if characters > 88 or len(rows) > _ROWS_ON_A_PAGE:
        return "scriptsize", 2.2
    return ("footnotesize", 4) if characters > 66 else ("small", 5)


def _spanning(headings: list[tuple[str, int]]) -> list[str]:
    cells, rules, column = [], [], 1
    for text, span in headings:
        cells.append(rf"\multicolumn{{{span}}}{{c}}{{{escape(text)}}}" if text or span > 1 else "")
        rules += [rf"\cmidrule(lr){{{column}-{column + span - 1}}}"] * bool(text)
        column += span
    return [" & ".join(cells) + r" \\", "".join(rules)]


def _cell(cell: Cell) -> str:
    text = escape(cell.text)
    if cell.bold:
        text = rf"\textbf{{{text}}}"
    if cell.underlined:
        text = rf"\underline{{{text}}}"
    return f"{text} {escape(cell.note)}" if cell.note else text
