"""A copy of a results folder's numbers that is small enough to keep in a repository, and quotes no sentence."""

import csv
import shutil
from collections.abc import Mapping
from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.ownership import publishing
from genderbridge.evaluation.columns import COLUMNS
from genderbridge.report.page import shared_settings
from genderbridge.report.results import Results

_WITH_SENTENCES = ("examples", "fudge_examples")
_MAIN_METRICS = ("gap_signed", "gamma_correct", "accuracy", "contrastive_accuracy", "coverage", "bleu")


def copy_numbers(folder: Path, out: Path) -> None:
    """The report of the copy has the same tables and figures."""
    if out.resolve() == folder.resolve():
        raise UserError("--numbers-only needs another folder as --out")
    results = Results(folder)
    with publishing(out, "results") as staged:
        for name in COLUMNS:
            if name not in _WITH_SENTENCES and (path := folder / f"{name}.csv").is_file():
                shutil.copyfile(path, staged / path.name)
        if settings := shared_settings(results):
            (staged / "settings.yaml").write_text(settings, "utf-8")
        if results.bridges:
            _copy_main_scores(folder / "scores.csv", staged / "scores.csv", results.parts)


def _copy_main_scores(path: Path, copy: Path, judged_parts: Mapping[str, str]) -> None:
    with path.open(encoding="utf-8", newline="") as stream, copy.open("w", encoding="utf-8", newline="") as target:
        reader = csv.DictReader(stream)
        writer = csv.DictWriter(target, reader.fieldnames or [], lineterminator="\n")
        writer.writeheader()
        writer.writerows(row for row in reader if _is_kept(row, judged_parts))


def _is_kept(row: Mapping[str, str], judged_parts: Mapping[str, str]) -> bool:
    """What the report reads, and the main scores of each direction, each seed and each other part, one at a time."""
    if not row["model"]:  # outside systems are few
        return True
    if row["pos"] != "all":
        return False
    is_other_part = row.get("part", "all") != judged_parts[row["test_set"]]
    finer = [row["direction"] != "all", row["seed"] != "all", is_other_part]
    if row["speaker"] != "all":
        return not any(finer) and row["metric"].startswith(("gamma", "gap"))
    return not any(finer) or (sum(finer) == 1 and row["metric"] in _MAIN_METRICS)
