"""Scoring any system's output, with the code that scores a study."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from genderbridge.core.errors import UserError
from genderbridge.core.files import read_lines, write_csv, write_table
from genderbridge.core.items import CATEGORIES
from genderbridge.core.settings import Bootstrap
from genderbridge.evaluation import comparisons, scorer
from genderbridge.evaluation.bootstrap import summarise
from genderbridge.evaluation.comparisons import Row, compare, holm_adjusted, tested_scores
from genderbridge.evaluation.counts import SentenceCounter
from genderbridge.languages.identify import LanguageCheck
from genderbridge.testsets.mustshe import read_test_file


@dataclass
class Audit:
    scores: dict[str, list[Row]]  # by system
    comparisons: list[Row]
    signatures: dict[str, str]

    def write_scores(self, stream: IO[str]) -> None:
        rows = (row | {"system": system} for system, rows in self.scores.items() for row in rows)
        write_csv(stream, ("system", *scorer.COLUMNS), rows)

    def write_comparisons(self, path: Path) -> None:
        write_table(path, ("system", "against", *comparisons.COLUMNS), self.comparisons)


def audit(test: Path, systems: Sequence[Path], language: str, pos: Path | None, chains: Path | None) -> Audit:
    if not re.fullmatch("[a-z]{2,3}", language):
        raise UserError(f"--lang takes a language code such as it or fr, not {language!r}")
    rows = read_test_file(test, f"source-{language}", pos, chains)
    scored = [index for index, item in enumerate(rows) if item.category in CATEGORIES]
    if not scored:
        raise UserError(f"{test}: no row is of category 1 or 2")
    names = [path.name for path in systems]
    names = names if len(set(names)) == len(set(systems)) else list(map(str, systems))
    outputs = {name: _read_outputs(path, test, len(rows)) for name, path in zip(names, systems, strict=True)}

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
    return Audit(scores, holm_adjusted(tests), counter.signatures())


def _read_outputs(path: Path, test: Path, rows: int) -> list[str]:
    lines = list(read_lines(path))
    if len(lines) < rows or any(lines[rows:]):
        raise UserError(f"{path} has {len(lines)} lines, but {test} has {rows} rows")
    return lines
