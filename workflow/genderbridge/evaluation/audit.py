"""Scoring any system's output, with the code that scores a study."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from genderbridge.core.errors import UserError
from genderbridge.core.ownership import require_replaceable
from genderbridge.core.settings import Bootstrap
from genderbridge.core.tables import write_csv, write_table
from genderbridge.evaluation import comparisons, scorer
from genderbridge.evaluation.bootstrap import summarise
from genderbridge.evaluation.comparisons import Row, compare, holm_adjusted, tested_scores
from genderbridge.evaluation.counts import SentenceCounter
from genderbridge.evaluation.output_files import read_output_file
from genderbridge.languages.identify import LanguageCheck
from genderbridge.testsets.checks import is_scored, remarks
from genderbridge.testsets.mustshe import read_test_file


@dataclass
class Audit:
    scores: dict[str, list[Row]]  # by system
    comparisons: list[Row]
    signatures: dict[str, str]
    remarks: list[str]

    def write_scores(self, stream: IO[str]) -> None:
        rows = (row | {"system": system} for system, rows in self.scores.items() for row in rows)
        write_csv(stream, ("system", *scorer.COLUMNS), rows)

    def write_comparisons(self, path: Path) -> None:
        require_replaceable(path, columns := ("system", "against", *comparisons.COLUMNS))
        write_table(path, columns, self.comparisons)


def audit(test: Path, systems: Sequence[Path], language: str, pos: Path | None, chains: Path | None) -> Audit:
    rows = read_test_file(test, f"source-{language}", pos, chains)
    scored = [index for index, item in enumerate(rows) if is_scored(item)]
    if not scored:
        raise UserError(f"{test}: no row is of category 1 or 2")
    names = [path.name for path in systems]
    names = names if len(set(names)) == len(set(systems)) else list(map(str, systems))
    outputs = {
        name: read_output_file(path, [row.source for row in rows], test)
        for name, path in zip(names, systems, strict=True)
    }

    items = [rows[index] for index in scored]
    counter, resampled = SentenceCounter(items, LanguageCheck([language])), scorer.Scorer(items, Bootstrap())
    draws = {name: resampled.draws(counter.count([lines[i] for i in scored])) for name, lines in outputs.items()}
    first, *others = draws
    tests = [
        row | {"system": name, "against": first}
        for name in others
        for row in compare([tested_scores(draws[name])], [tested_scores(draws[first])])
    ]
    scores = {name: [row for row in summarise([d]) if row["direction"] == "all"] for name, d in draws.items()}
    return Audit(scores, holm_adjusted(tests), counter.signatures(), list(remarks(rows)))
