"""Training on one core, on the `tatoeba` study's own batches, against the first release."""

import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.race import OURS, Lap, against_fastest, race
from genderbridge.core.paths import WORKFLOW_ROOT
from genderbridge.study.resolve import load_study

RELEASE = "1031d6c"


def compare(results: Path, scratch: Path, rounds: int) -> Iterator[dict[str, object]]:
    subprocess.run(
        ["git", "archive", "-o", scratch / "release.tar", RELEASE, "workflow"], cwd=WORKFLOW_ROOT, check=True
    )
    with tarfile.open(scratch / "release.tar") as archive:
        archive.extractall(scratch, filter="data")
    checkouts = {OURS: WORKFLOW_ROOT, f"commit {RELEASE}": scratch}
    rates = race({name: partial(stepping, root, results) for name, root in checkouts.items()}, rounds)
    yield against_fastest("train_tatoeba", "target tokens/s", rates, f"commit {RELEASE}")


def stepping(checkout: Path, results: Path) -> Lap:
    study = load_study({"study": "tatoeba"})
    settings = [section.model_dump_json(exclude_defaults=True) for section in (study.model, study.training)]
    process = subprocess.Popen(
        [sys.executable, "-P", Path(__file__).with_name("release_steps.py"), results / "work/encoded/en", *settings],
        env=os.environ | {"PYTHONPATH": str(checkout / "workflow"), "OMP_NUM_THREADS": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )

    def lap() -> float:
        print(file=process.stdin, flush=True)
        return float(process.stdout.readline())

    lap()
    return lap
