"""What a training keeps on disk: its resume state and its best weights, in a folder named by its stamp."""

from collections.abc import Sequence
from pathlib import Path

from safetensors.torch import load_file
from torch import Tensor

from genderbridge.nmt.model.folder import read_weights, write_tensors
from genderbridge.nmt.training.progress import AVERAGE, STATE


class Checkpoints:
    """Runs with other stamps lie beside this one, and only `genderbridge prune` removes them."""

    def __init__(self, parent: Path, stamp: str) -> None:
        self.folder = parent / f"run-{stamp}"
        self.state, self._average = self.folder / STATE, self.folder / AVERAGE

    def others(self) -> list[Path]:
        """The folders of the runs with other stamps."""
        return [path for path in self.folder.parent.glob("run-*") if path != self.folder]

    def write(self, step: int, weights: dict[str, Tensor]) -> None:
        write_tensors(self._path(step), weights)

    def keep_only(self, steps: Sequence[int]) -> None:
        """Deletes the checkpoints of all other steps."""
        for path in set(self.folder.glob("*step-*")) - set(map(self._path, steps)):
            path.unlink()

    def finish(self, steps: Sequence[int]) -> dict[str, Tensor]:
        """The mean of these steps' weights, which from now on stands in for them."""
        if not self._average.exists():
            write_tensors(self._average, average(list(map(self._path, steps))))
        self.keep_only([])
        return read_weights(self._average)

    def _path(self, step: int) -> Path:
        return self.folder / f"step-{step}.safetensors"


def average(checkpoints: Sequence[Path]) -> dict[str, Tensor]:
    """The mean of each weight over the checkpoints."""
    total = {name: value.clone() for name, value in load_file(checkpoints[0]).items()}
    for path in checkpoints[1:]:
        for name, value in load_file(path).items():
            total[name] += value
    return {name: value / len(checkpoints) for name, value in total.items()}
