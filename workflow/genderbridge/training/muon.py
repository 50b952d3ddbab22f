"""Muon (Jordan et al. 2024): momentum made near-orthogonal, which small models learn from in fewer updates.

`torch.optim.Muon` works in bf16, a matrix at a time, and so costs a CPU more than the rest of the update.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from genderbridge.model.products import through_onednn

_MOMENTUM, _WEIGHT_DECAY = 0.95, 0.1
_QUINTIC, _ITERATIONS = (3.4445, -4.7750, 2.0315), 5
_ADAM_RMS = 0.2  # updates as large as Adam's, so that one learning rate serves both


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        by_shape = defaultdict(list)
        for weight in group["params"]:
            if not (state := self.state[weight]):
                state["momentum"] = torch.zeros_like(weight)
            direction = weight.grad.lerp(state["momentum"].lerp_(weight.grad, 1 - _MOMENTUM), _MOMENTUM)
            wide = (weight, direction) if len(weight) <= weight.shape[1] else (weight.T, direction.T)
            by_shape[wide[0].shape].append(wide)
        for (_, columns), members in by_shape.items():
            weights, directions = zip(*members, strict=True)
            updates = orthogonalise(torch.stack(directions)).unbind()
            torch._foreach_mul_(weights, 1 - group["lr"] * _WEIGHT_DECAY)
            torch._foreach_add_(weights, updates, alpha=-group["lr"] * _ADAM_RMS * columns**0.5)


@through_onednn()
def orthogonalise(matrices: Tensor) -> Tensor:
    """Newton-Schulz on a stack of wide matrices: the singular vectors stay, and the values go to about 1."""
    linear, cubic, quintic = _QUINTIC
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-20)
    for _ in range(_ITERATIONS):
        gram = matrices @ matrices.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=linear)
    return matrices
