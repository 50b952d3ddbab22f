"""The file in which a study keeps the counts of one job's outputs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from genderbridge.evaluation.metrics import Counts
from genderbridge.evaluation.outputs import Written
from genderbridge.evaluation.setups import Setup


def save_counts(path: Path, counts: Mapping[str, Sequence[Counts]]) -> None:
    """`counts` holds, for each test set, those of each setup that the job wrote."""
    arrays: dict[str, Any] = {
        f"{test_set}/{number}/{name}": values
        for test_set, setups in counts.items()
        for number, own in enumerate(setups)
        for name, values in own.items()
    }
    np.savez_compressed(path, **arrays)


def counts_by_setup(
    written: Sequence[Sequence[Written]], paths: Sequence[Path], test_set: str
) -> Iterator[tuple[Setup, dict[str, Counts]]]:
    """Yield each setup with its counts by seed. `written` lists the setups in each file of `paths`."""
    places: dict[Setup, dict[str, tuple[Path, str]]] = defaultdict(dict)
    for path, setups in zip(paths, written, strict=True):
        for number, (setup, seed, _) in enumerate(setups):
            places[setup][seed] = path, f"{test_set}/{number}/"
    for setup, seeds in places.items():
        yield setup, {seed: _arrays_under(*place) for seed, place in seeds.items()}


def _arrays_under(path: Path, prefix: str) -> Counts:
    with np.load(path) as arrays:
        return {key.removeprefix(prefix): arrays[key] for key in arrays if key.startswith(prefix)}
