"""Learning curves for TensorBoard, in the folder of the run."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from tensorboardX.event_file_writer import EventsWriter
from tensorboardX.proto.event_pb2 import Event
from tensorboardX.summary import scalar

_TAGS = {"train_loss": "loss/train", "valid_loss": "loss/valid", "epoch": "epoch"}


class Curves:
    """One file, written anew by each process that carries the run on. So it holds what the saved state holds."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for old in folder.glob("events.out.tfevents.*"):
            old.unlink()
        # Not `SummaryWriter`, whose thread would hide a full disk.
        self._writer, self._written = EventsWriter(str(folder.resolve() / "events")), 0

    def catch_up(self, history: Sequence[Mapping[str, float]]) -> None:
        """Writes the rows of the history that are not yet in the file."""
        for row in history[self._written :]:
            for name, tag in _TAGS.items():
                point = Event(wall_time=time.time(), step=int(row["step"]), summary=scalar(tag, row[name]))
                self._writer.write_event(point)
        self._written = len(history)
        self._writer.flush()

    def close(self) -> None:
        self._writer.close()
