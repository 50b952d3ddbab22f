from collections.abc import Iterator
from pathlib import Path

from genderbridge.core.settings import Bootstrap
from genderbridge.core.tables import write_table
from genderbridge.evaluation.columns import COLUMNS, Row
from genderbridge.evaluation.evaluate import Evaluation
from genderbridge.evaluation.outputs import Written, tested_items
from genderbridge.evaluation.stored_counts import counts_by_setup


def run(
    written: list[list[Written]],
    counts: list[Path],
    tests: list[Path],
    directions: list[str],
    bootstrap: Bootstrap,
    scores: Path,
    comparisons: Path,
) -> None:
    """`written` lists the setups in each file of `counts`."""
    compared: list[Row] = []

    def rows() -> Iterator[Row]:
        for test in tests:
            if items := tested_items(test, directions):
                evaluation = Evaluation(test.stem, items, bootstrap)
                yield from evaluation.scores(counts_by_setup(written, counts, test.stem))
                compared.extend(evaluation.comparisons())

    write_table(scores, COLUMNS[scores.stem], rows())
    write_table(comparisons, COLUMNS[comparisons.stem], compared)
