"""What a training keeps on disk: its resume state and its best weights, in a folder named by its stamp."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from safetensors.torch import load_file
from torch import Tensor

from genderbridge.nmt.model.folder import write_tensors


class Checkpoints:
    def __init__(self, parent: Path, stamp: str) -> None:
        self._folder = parent / f"run-{stamp}"
        self.state, self._average = self._folder / "state.safetensors", self._folder / "average.safetensors"

    def others(self) -> list[Path]:
        """Trainings with other settings, data or code. They stay until this one ends, so a typo loses nothing."""
        return [path for path in self._folder.parent.glob("run-*") if path != self._folder]

    def write(self, step: int, weights: dict[str, Tensor]) -> None:
        write_tensors(self._path(step), weights)

    def keep_only(self, steps: Sequence[int]) -> None:
        for path in set(self._folder.glob("*step-*")) - set(map(self._path, steps)):
            path.unlink()

    def finish(self, steps: Sequence[int]) -> dict[str, Tensor]:
        """The mean of these steps' weights, which from now on stands in for them."""
        if not self._average.exists():
            write_tensors(self._average, average(list(map(self._path, steps))))
        self.keep_only([])
        for other in self.others():
            (other / self.state.name).unlink(missing_ok=True)  # first, so that no half-removed run is resumed
            shutil.rmtree(other)
        return load_file(self._average)

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _path(self, step: int) -> Path:
        return self._folder / f"step-{step}.safetensors"


def average(checkpoints: Sequence[Path]) -> dict[str, Tensor]:
    total = {name: value.clone() for name, value in load_file(checkpoints[0]).items()}
    for path in checkpoints[1:]:
        for name, value in load_file(path).items():
            total[name] += value
    return {name: value / len(checkpoints) for name, value in total.items()}
