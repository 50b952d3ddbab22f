from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from genderbridge.core.settings import Bootstrap
from genderbridge.core.tables import write_table
from genderbridge.evaluation import comparisons as paired
from genderbridge.evaluation.bootstrap import Draws, summarise_by_seed
from genderbridge.evaluation.comparisons import System, answer_questions, tested_scores
from genderbridge.evaluation.metrics import Counts
from genderbridge.evaluation.outputs import cell_of, tested_items
from genderbridge.evaluation.scorer import COLUMNS, Scorer


def run(
    counts: list[Path],
    tests: list[Path],
    directions: list[str],
    bootstrap: Bootstrap,
    scores: Path,
    comparisons: Path,
) -> None:
    answers: list[paired.Row] = []

    def rows() -> Iterator[dict[str, object]]:
        for test in tests:
            if not (items := tested_items(test, directions)):
                continue
            scorer, label = Scorer(items, bootstrap), {"test_set": test.stem}
            tested: dict[System, list[Draws]] = {}
            for system, seeds in _counts_by_system(counts, test.stem):
                draws = {seed: scorer.draws(values) for seed, values in seeds.items()}
                tested[system] = [tested_scores(values) for values in draws.values()]
                labels = system._asdict() | label
                yield from (row | labels for row in summarise_by_seed(draws))
            answers.extend(row | label for row in answer_questions(tested))

    write_table(scores, ("bridge", "model", "seed", "decoding", "test_set", "direction", *COLUMNS), rows())
    write_table(comparisons, ("question", "test_set", *System._fields, "against", *paired.COLUMNS), answers)


def _counts_by_system(paths: list[Path], test_set: str) -> Iterator[tuple[System, dict[str, Counts]]]:
    for model_folder in dict.fromkeys(path.parent for path in paths):
        systems: dict[System, dict[str, Counts]] = defaultdict(lambda: defaultdict(dict))
        for path in (path for path in paths if path.parent == model_folder):
            cell = cell_of(path)
            with np.load(path) as arrays:
                for key in (key for key in arrays if key.startswith(f"{test_set}/")):
                    _, decoding, name = key.split("/", 2)
                    systems[System(cell["bridge"], cell["model"], decoding)][cell["seed"]][name] = arrays[key]
        yield from systems.items()
