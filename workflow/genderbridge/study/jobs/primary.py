"""The primary tests of the grid and of the FUDGE experiment, which are corrected together."""

import csv
from collections.abc import Sequence
from pathlib import Path

from genderbridge.core.settings import Bootstrap
from genderbridge.core.tables import write_table
from genderbridge.evaluation.columns import COLUMNS
from genderbridge.evaluation.outputs import Written, tested_items
from genderbridge.evaluation.primary import Evidence, primary_tests
from genderbridge.evaluation.stored_counts import counts_by_setup
from genderbridge.evaluation.trust import reacts_to_tag


def run(
    grid: list[list[Written]],
    sweep: list[list[Written]],
    directions: list[str],
    sweep_directions: list[str],
    bootstrap: Bootstrap,
    test: Path,
    result: Path,
    grid_counts: Sequence[Path] = (),
    sweep_counts: Sequence[Path] = (),
    general: Path | None = None,
    tag_reaction: Path | None = None,
) -> None:
    def evidence(
        path: Path, tested: list[str], written: list[list[Written]], counts: Sequence[Path]
    ) -> Evidence | None:
        if not written or not (items := tested_items(path, tested)):
            return None
        return Evidence.of(path.stem, items, counts_by_setup(written, counts, path.stem), bootstrap)

    on_gender_set = [
        evidence(test, directions, grid, grid_counts),
        evidence(test, sweep_directions, sweep, sweep_counts),
    ]
    on_general_set = evidence(general, sweep_directions, sweep, sweep_counts) if general else None
    reacts = bool(tag_reaction and shows_reaction(tag_reaction))
    write_table(result, COLUMNS["primary"], primary_tests(list(filter(None, on_gender_set)), on_general_set, reacts))


def shows_reaction(path: Path) -> bool:
    rows = {
        row["metric"]: row for row in csv.DictReader(path.read_text("utf-8").splitlines()) if row["referent"] == "all"
    }
    return bool(rows) and reacts_to_tag(float(rows["changed_by_tag"]["value"]), float(rows["delta_tag"]["low"]))
