"""A table, before it is LaTeX, HTML, CSV or plain text."""

import io
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from genderbridge.core.tables import write_csv
from genderbridge.report.cautions import DAGGER, DAGGER_NOTE
from genderbridge.report.results import Labels, Results, Score
from genderbridge.report.wording import number, sentences


@dataclass
class Cell:
    text: str = ""
    note: str = ""  # printed after the text
    interval: str = ""  # shown where the medium has room for it
    flag: str = ""  # a sign that the caption explains
    bold: bool = False
    underlined: bool = False
    score: Score | None = field(default=None, compare=False)  # unrounded

    def with_interval(self) -> "Cell":
        return replace(self, note=self.interval, interval="")


Block = list[list[Cell]]


@dataclass
class Table:
    """Every row holds all its labels. It is for a medium to leave out those that repeat."""

    name: str
    caption: str
    label_headings: list[str]  # of the columns that name a row
    headings: list[tuple[str, ...]]  # of the other columns, from the top down
    blocks: list[Block]
    test_set: str = ""

    @property
    def rows(self) -> Block:
        return [row for block in self.blocks for row in block]

    @property
    def number(self) -> str:
        """Its number in the paper that it comes from, or nothing."""
        return self.name.replace("fudge_", "FUDGE ") if self.name[-1].isdigit() else ""

    @property
    def title(self) -> str:
        return self.caption.split(". ")[0].removesuffix(".")

    @property
    def full_caption(self) -> str:
        has_dagger = any(DAGGER in cell.flag + cell.note for row in self.rows for cell in row)
        return sentences(self.caption, DAGGER_NOTE if has_dagger else "")

    def heading_rows(self) -> list[list[tuple[str, int]]]:
        """Each row's texts above the columns that are no labels, with the number of columns that each spans."""
        depth = max(map(len, self.headings))
        paths = [("",) * (depth - len(path)) + path for path in self.headings]
        return [
            [(path[-1], len(list(run))) for path, run in groupby(path[:level] for path in paths)]
            for level in range(1, depth + 1)
        ]

    def with_columns(self, columns: Sequence[int]) -> "Table":
        """The labels, and these of the other columns."""
        labels = len(self.label_headings)
        blocks = [[row[:labels] + [row[labels + n] for n in columns] for row in block] for block in self.blocks]
        return replace(self, headings=[self.headings[n] for n in columns], blocks=blocks)

    def with_cells(self, change: Callable[[Cell], Cell]) -> "Table":
        return replace(self, blocks=[[list(map(change, row)) for row in block] for block in self.blocks])

    def without_empty_columns(self) -> "Table":
        labels, rows = len(self.label_headings), self.rows
        return self.with_columns([n for n in range(len(self.headings)) if any(row[labels + n].score for row in rows)])

    def without_repeats(self, block: Block) -> Iterator[list[Cell]]:
        """The block's rows, with blanks for the leading labels that the row above has too."""
        for above, row in zip([[], *block], block, strict=False):
            same = 0
            while above and same < len(self.label_headings) - 1 and above[same] == row[same]:
                same += 1
            yield [Cell()] * same + row[same:]

    def to_csv(self) -> str:
        """A line for each cell, with its unrounded number and interval."""
        labels = [heading or f"group {place}" for place, heading in enumerate(self.label_headings, 1)]
        lines = []
        for row in self.rows:
            names = {label: cell.text for label, cell in zip(labels, row, strict=False)}
            for path, cell in zip(self.headings, row[len(labels) :], strict=True):
                if cell.text not in ("", "–"):
                    value, low, high = cell.score or (cell.text, math.nan, math.nan)
                    numbers = {"value": value, "low": low, "high": high, "note": sentences(cell.note, cell.flag)}
                    lines.append(names | {"column": " / ".join(path)} | numbers)
        stream = io.StringIO()
        write_csv(stream, [*labels, "column", "value", "low", "high", "note"], lines)
        return stream.getvalue()


def count_cell(count: float) -> Cell:
    return Cell(f"{count:,.0f}", score=Score(float(count)))


def score_cell(score: Score | None, metric: str, signed: bool = False) -> Cell:
    if score is None:
        return Cell("–")
    bounds = f"[{number(score.low, metric)}, {number(score.high, metric)}]" if score.has_interval else ""
    return Cell(number(score.value, metric, signed), interval=bounds, score=score)


def looked_up(results: Results, labels: Labels) -> Cell:
    """The cell of a score, with a dagger if it rests on too little. The thesis's tables stay as they were printed."""
    cell = score_cell(results.score(**labels), labels["metric"])
    if cell.score and results.has_coverage and results.is_doubtful(labels):
        cell.flag = DAGGER
    return cell
