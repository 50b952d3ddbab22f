"""What stands behind a study's scores: settings, versions, inputs, corpus sizes and learning curves."""

import csv
from collections.abc import Sequence
from pathlib import Path

import yaml

from genderbridge.core.code import code_fingerprint
from genderbridge.core.files import fingerprint, read_json, write_lines
from genderbridge.core.settings import Study
from genderbridge.core.tables import write_table
from genderbridge.evaluation.columns import COLUMNS
from genderbridge.evaluation.details import sizes
from genderbridge.evaluation.outputs import tested_items
from genderbridge.evaluation.provenance import provenance as provenance_rows
from genderbridge.study.hardware import hardware_rows
from genderbridge.study.inputs import Inputs
from genderbridge.study.trainings import planned_trainings


def run(
    study: Study,
    cells: list[dict[str, str]],
    tests: list[Path],
    settings: Path,
    provenance: Path,
    statistics: Path,
    test_sets: Path,
    history: Path,
    encoded: Sequence[Path] = (),
    histories: Sequence[Path] = (),
    descriptions: Sequence[Path] = (),
) -> None:
    write_lines(settings, [yaml.safe_dump(study.model_dump(), sort_keys=False, allow_unicode=True).rstrip()])
    write_table(provenance, COLUMNS["provenance"], _provenance(study, descriptions))
    counts = (
        {"bridge": folder.name, "pair": pair, "stage": stage, "pairs": count}
        for folder in encoded
        for pair, stages in read_json(folder / "counts.json")["pairs"].items()
        for stage, count in stages.items()
    )
    write_table(statistics, COLUMNS["statistics"], counts)
    directions = study.directions or study.fudge.directions
    write_table(
        test_sets,
        COLUMNS["test_sets"],
        (row for test in tests for row in sizes(test.stem, tested_items(test, directions))),
    )
    curves = (
        cell | row
        for cell, path in zip(cells, histories, strict=True)
        for row in csv.DictReader(path.read_text().split())
    )
    write_table(history, COLUMNS["history"], curves)


def _provenance(study: Study, descriptions: Sequence[Path]) -> list[dict[str, str]]:
    inputs = Inputs(study)
    facts = {
        "name": study.name,
        "text": "synthetic" if inputs.is_synthetic else "real",
        "fudge": "run" if study.runs_fudge else "skipped",
    }
    facts |= {"published": study.published} if study.published else {}
    systems = {
        own.setup.name: read_json(path) for (own,), path in zip(inputs.plan.outside.values(), descriptions, strict=True)
    }
    files = [
        (path.relative_to(Path(source.path).parent).as_posix(), path, source.licence)
        for path, source in inputs.sources().items()
    ]
    jobs = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    code = fingerprint([code_fingerprint(f"{__package__}.{path.stem}") for path in jobs])
    hardware = hardware_rows(study.results, planned_trainings(study), [*inputs.plan.grid, *inputs.plan.fudge])
    return [*provenance_rows(facts, systems, files), {"kind": "version", "name": "code", "value": code}, *hardware]
