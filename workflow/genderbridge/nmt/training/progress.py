"""How far a training has come. It is kept in the resume state's header, and is read without torch."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from safetensors import SafetensorError, safe_open

from genderbridge.core.errors import UserError
from genderbridge.core.files import require_known_format

FORMAT_VERSION = 2
STATE, AVERAGE, LOCK = "state.safetensors", "average.safetensors", "lock"


@dataclass
class Progress:
    stamp: str  # the fingerprint of the settings, data and code that this state came from
    step: int = 0  # counts on from the parent's
    epoch: int = 0
    update: int = 0  # within the epoch
    finished: bool = False
    loss_sum: float = 0  # these two cover the stretch since the last validation
    loss_tokens: int = 0
    tokens: int = 0
    seconds: float = 0
    history: list[dict[str, float]] = field(default_factory=list)
    # Format 1 lacks these four.
    updates_done: int = 0
    updates_planned: int = 0  # if it does not stop early
    precision: str = ""
    devices: list[str] = field(default_factory=list)  # each that it has run on
    format_version: int = FORMAT_VERSION

    @property
    def seconds_left(self) -> float | None:
        """At its pace so far, if it does not stop early."""
        if self.finished:
            return 0
        return self.seconds * (self.updates_planned / self.updates_done - 1) if self.updates_done else None

    @property
    def hardware(self) -> str:
        return f"{self.precision} on {' and '.join(self.devices)}" if self.devices else ""


def read_progress(path: Path) -> Progress:
    """From the header of a resume state."""
    try:
        with safe_open(path, "numpy") as stored:
            fields = json.loads(stored.metadata()["progress"])
    except SafetensorError as error:
        raise UserError(f"{path} is damaged ({error}); delete it to train afresh") from None
    require_known_format(path, fields["format_version"], FORMAT_VERSION)
    return Progress(**fields | {"format_version": FORMAT_VERSION})


def duration(seconds: float) -> str:
    """As people say it: `40 s`, `12 min`, `3.5 h`, `4.0 days`."""
    for unit, length, least, digits in (("days", 86_400, 2, 1), ("h", 3600, 1.5, 1), ("min", 60, 1.5, 0)):
        if seconds >= least * length:
            return f"{seconds / length:.{digits}f} {unit}"
    return f"{seconds:.0f} s"
