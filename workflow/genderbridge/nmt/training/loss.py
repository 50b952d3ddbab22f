"""The output layer and its label-smoothed loss, fused so that no tokens × vocabulary matrix is kept."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from genderbridge.nmt.model.products import add_outer_products, product

# Logits per chunk: on the CPU they stay in cache, on a GPU they fill it with work.
_CPU_CHUNK_LOGITS, _GPU_CHUNK_LOGITS = 1 << 20, 1 << 28
_ROW_BLOCK = 256
_SMALLEST = torch.finfo(torch.float32).tiny  # caps a token's reported loss at 87; the gradients are not capped


def smoothed_loss(states: Tensor, weight: Tensor, targets: Tensor, smoothing: float) -> Tensor:
    """Equals `cross_entropy(states @ weight.T, targets, label_smoothing=smoothing, reduction="sum")`."""
    return _FusedLoss.apply(states, weight, targets, smoothing)


@torch.no_grad()
def plain_loss(states: Tensor, weight: Tensor, targets: Tensor) -> Tensor:
    """The summed negative log-likelihood, for validation."""
    parts = [
        F.cross_entropy(logits.float(), targets[rows], reduction="sum") for rows, logits in _chunks(states, weight)
    ]
    return torch.stack(parts).sum()


def _chunks(states: Tensor, weight: Tensor) -> Iterator[tuple[slice, Tensor]]:
    logits = _CPU_CHUNK_LOGITS if states.is_cpu else _GPU_CHUNK_LOGITS
    size = max(1, logits // len(weight) // _ROW_BLOCK) * _ROW_BLOCK
    columns = weight.T.contiguous()  # the CPU's kernel would otherwise rearrange it for each chunk
    for start in range(0, len(states), size):
        rows = slice(start, start + size)
        yield rows, product(states[rows], columns)


class _FusedLoss(torch.autograd.Function):
    """Works out the gradients while each chunk's probabilities are at hand, with one softmax and no log."""

    @staticmethod
    def forward(ctx: Any, states: Tensor, weight: Tensor, targets: Tensor, smoothing: float) -> Tensor:
        # The target's and the smoothing's share of the gradients need no pass over the logits.
        wanted, mean = weight[targets], weight.mean(0)
        states_gradient = (smoothing - 1) * wanted - smoothing * mean
        weight_gradient = (-smoothing / len(weight) * states.sum(0)).repeat(len(weight), 1)
        weight_gradient.index_add_(0, targets, (smoothing - 1) * states)  # unlike `index_put_`, in a fixed order
        likelihoods = []
        for rows, logits in _chunks(states, weight):
            probabilities = logits.softmax(-1, dtype=logits.dtype)
            likelihoods.append(probabilities.gather(1, targets[rows, None]))
            states_gradient[rows] += product(probabilities, weight)
            add_outer_products(weight_gradient, probabilities, states[rows])
        ctx.save_for_backward(states_gradient, weight_gradient)
        surprise = -torch.cat(likelihoods).float().clamp_min(_SMALLEST).log().sum()
        return surprise + smoothing * (states * (wanted - mean)).sum()

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None, None]:
        states_gradient, weight_gradient = ctx.saved_tensors
        return states_gradient * gradients[0], weight_gradient * gradients[0], None, None
