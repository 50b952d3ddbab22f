from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from genderbridge.core.settings import Bootstrap
from genderbridge.core.tables import write_table
from genderbridge.evaluation.columns import COLUMNS, Row
from genderbridge.evaluation.evaluate import Evaluation
from genderbridge.evaluation.metrics import Counts
from genderbridge.evaluation.outputs import Written, tested_items
from genderbridge.evaluation.setups import Setup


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
                yield from evaluation.scores(_counts_by_setup(written, counts, test.stem))
                compared.extend(evaluation.comparisons())

    write_table(scores, COLUMNS[scores.stem], rows())
    write_table(comparisons, COLUMNS[comparisons.stem], compared)


def _counts_by_setup(
    written: Sequence[Sequence[Written]], paths: Sequence[Path], test_set: str
) -> Iterator[tuple[Setup, dict[str, Counts]]]:
    places: dict[Setup, dict[str, tuple[Path, str]]] = defaultdict(dict)
    for path, setups in zip(paths, written, strict=True):
        for number, (setup, seed, _) in enumerate(setups):
            places[setup][seed] = path, f"{test_set}/{number}/"
    for setup, seeds in places.items():
        yield setup, {seed: _arrays_under(*place) for seed, place in seeds.items()}


def _arrays_under(path: Path, prefix: str) -> Counts:
    with np.load(path) as arrays:
        return {key.removeprefix(prefix): arrays[key] for key in arrays if key.startswith(prefix)}
