"""Resume state: weights, optimiser moments and progress, in one file that is replaced whole."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.optim import Optimizer

from genderbridge.core.errors import UserError
from genderbridge.core.files import require_known_format
from genderbridge.nmt.model.folder import write_tensors

FORMAT_VERSION = 1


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
    format_version: int = FORMAT_VERSION


def save_state(path: Path, modules: nn.ModuleDict, optimisers: dict[str, Optimizer], progress: Progress) -> None:
    tensors = {f"weights/{name}": value for name, value in modules.state_dict().items()}
    for name, optimiser in optimisers.items():
        for index, moments in optimiser.state_dict()["state"].items():
            tensors |= {f"{name}/{index}/{key}": value for key, value in moments.items()}
    write_tensors(path, tensors, {"progress": json.dumps(asdict(progress))})


def read_progress(path: Path) -> Progress:
    try:
        with safe_open(path, "pt") as stored:
            fields = json.loads(stored.metadata()["progress"])
    except SafetensorError as error:
        raise UserError(f"{path} is damaged ({error}); delete it to train afresh") from None
    require_known_format(path, fields["format_version"], FORMAT_VERSION)
    return Progress(**fields)


def restore_state(path: Path, modules: nn.ModuleDict, optimisers: dict[str, Optimizer]) -> None:
    """What the file lacks stays as it is: a parent has no language classifier."""
    weights: dict[str, Tensor] = {}
    moments: dict[str, dict[int, dict[str, Tensor]]] = {name: {} for name in optimisers}
    for key, value in load_file(path).items():
        owner, *rest = key.split("/")
        if owner == "weights":
            weights[rest[0]] = value
        else:
            moments[owner].setdefault(int(rest[0]), {})[rest[1]] = value.clone()
    modules.load_state_dict(weights, strict=False)
    for name, optimiser in optimisers.items():
        optimiser.load_state_dict(optimiser.state_dict() | {"state": moments[name]})
