"""Resume state: weights, optimiser moments and progress, in one file that is replaced whole."""

import json
from dataclasses import asdict
from pathlib import Path

from safetensors.torch import load_file
from torch import Tensor, nn
from torch.optim import Optimizer

from genderbridge.nmt.model.folder import write_tensors
from genderbridge.nmt.training.progress import Progress


def save_state(path: Path, modules: nn.ModuleDict, optimisers: dict[str, Optimizer], progress: Progress) -> None:
    """Writes all that `restore_state` and `read_progress` read."""
    tensors = {f"weights/{name}": value for name, value in modules.state_dict().items()}
    for name, optimiser in optimisers.items():
        for index, moments in optimiser.state_dict()["state"].items():
            tensors |= {f"{name}/{index}/{key}": value for key, value in moments.items()}
    write_tensors(path, tensors, {"progress": json.dumps(asdict(progress))})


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
