"""A table, before it is LaTeX, HTML or plain text."""

import math
from dataclasses import dataclass
from itertools import groupby

from genderbridge.report.results import Score


@dataclass
class Cell:
    text: str = ""
    note: str = ""  # printed small after the text
    interval: str = ""  # shown where the medium has room for it
    bold: bool = False
    underlined: bool = False


@dataclass
class Table:
    name: str
    caption: str
    label_headings: list[str]  # of the columns that name a row
    headings: list[tuple[str, ...]]  # of the other columns, from the top down
    blocks: list[list[list[Cell]]]
    test_set: str = ""

    def heading_rows(self) -> list[list[tuple[str, int]]]:
        """Each row's texts, with the number of columns that each spans."""
        depth = max(map(len, self.headings))
        paths = [("",) * (depth - len(path)) + path for path in self.headings]
        rows = []
        for level in range(1, depth + 1):
            labels = [(text if level == depth else "", 1) for text in self.label_headings]
            runs = groupby(path[:level] for path in paths)
            rows.append(labels + [(path[-1], len(list(run))) for path, run in runs])
        return rows


def decimals(metric: str) -> int:
    return 2 if metric.startswith("gap") else 1


def number(value: float, metric: str, signed: bool = False) -> str:
    text = f"{value:{'+' * signed}z.{decimals(metric)}f}"
    return ("±" + text[1:] if signed and not float(text) else text).replace("-", "−")


def score_cell(score: Score | None, metric: str, signed: bool = False) -> Cell:
    if score is None:
        return Cell("–")
    bounds = f"[{number(score.low, metric)}, {number(score.high, metric)}]" if not math.isnan(score.low) else ""
    return Cell(number(score.value, metric, signed), interval=bounds)
