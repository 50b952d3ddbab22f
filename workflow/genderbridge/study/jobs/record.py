"""What stands behind a study's scores: settings, versions, inputs, corpus sizes and learning curves."""

import csv
import platform
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from itertools import product
from pathlib import Path

import yaml

from genderbridge.core.files import checksum, fingerprint, read_json, write_lines
from genderbridge.core.settings import Study
from genderbridge.core.tables import CSV_FORMAT_VERSION, write_table
from genderbridge.evaluation.outputs import cell_of, tested_items
from genderbridge.study.code import code_fingerprint
from genderbridge.study.commit import running_commit
from genderbridge.study.inputs import Inputs

_PACKAGES = (
    "genderbridge",
    "snakemake",
    "torch",
    "numpy",
    "sacrebleu",
    "sacremoses",
    "subword-nmt",
    "py3langid",
)


def run(
    study: Study,
    tests: list[Path],
    settings: Path,
    provenance: Path,
    statistics: Path,
    test_sets: Path,
    history: Path,
    encoded: Sequence[Path] = (),
    histories: Sequence[Path] = (),
) -> None:
    write_lines(settings, [yaml.safe_dump(study.model_dump(), sort_keys=False, allow_unicode=True).rstrip()])
    columns = ("kind", "name", "value", "licence")
    write_table(provenance, columns, (dict(zip(columns, row, strict=False)) for row in _provenance(study)))
    counts = (
        {"bridge": folder.name, "pair": pair, "stage": stage, "pairs": count}
        for folder in encoded
        for pair, stages in read_json(folder / "counts.json")["pairs"].items()
        for stage, count in stages.items()
    )
    write_table(statistics, ("bridge", "pair", "stage", "pairs"), counts)
    write_table(test_sets, ("test_set", "direction", "category", "referent", "speaker", "items"), _sizes(study, tests))
    curves = (cell_of(path.parent) | row for path in histories for row in csv.DictReader(path.read_text().split()))
    write_table(history, ("bridge", "model", "seed", "step", "epoch", "train_loss", "valid_loss"), curves)


def _provenance(study: Study) -> Iterator[tuple[str, ...]]:
    inputs = Inputs(study)
    yield "study", "name", study.name
    yield "study", "format", str(CSV_FORMAT_VERSION)
    yield "study", "text", "synthetic" if inputs.is_synthetic else "real"
    yield "study", "fudge", "run" if study.runs_fudge else "skipped"
    if study.published:
        yield "study", "published", study.published
    jobs = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    yield (
        "version",
        "code",
        fingerprint([code_fingerprint(f"genderbridge.study.jobs.{path.stem}") for path in jobs]),
    )
    yield "version", "commit", running_commit()
    yield "version", "python", platform.python_version()
    yield from (("version", name, version(name)) for name in _PACKAGES)
    for path, source in inputs.sources().items():
        # Named from the source's own folder, so that a shared report shows nothing of the user's disk.
        yield "input", path.relative_to(Path(source.path).parent).as_posix(), checksum(path), source.licence


def _sizes(study: Study, tests: list[Path]) -> Iterator[dict[str, object]]:
    for test in tests:
        sizes: Counter[tuple[str, ...]] = Counter()
        for item in tested_items(test, study.directions or study.fudge.directions):
            labels = (item.direction, item.category, item.referent, item.speaker if item.speaker_gender else "")
            sizes.update(product(*(["all", label] if label else ["all"] for label in labels)))
        for (direction, category, referent, speaker), size in sorted(sizes.items()):
            group = {"direction": direction, "category": category, "referent": referent, "speaker": speaker}
            yield {"test_set": test.stem, **group, "items": size}
