"""The output layer and its label-smoothed loss, fused so that no tokens × vocabulary matrix is kept."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

# Logits per chunk: on the CPU they stay in cache, on a GPU they fill it with work.
_CHUNK_LOGITS = {"cpu": 1 << 20, "cuda": 1 << 28}
_MIN_CHUNK_ROWS = 256


def smoothed_loss(states: Tensor, weight: Tensor, targets: Tensor, smoothing: float) -> Tensor:
    """Equals `cross_entropy(states @ weight.T, targets, label_smoothing=smoothing, reduction="sum")`."""
    return _FusedLoss.apply(states, weight, targets, smoothing)


@torch.no_grad()
def plain_loss(states: Tensor, weight: Tensor, targets: Tensor) -> Tensor:
    """The summed negative log-likelihood, for validation."""
    parts = [log_probs.gather(1, targets[rows, None]).sum() for rows, log_probs in _chunks(states, weight)]
    return -torch.stack(parts).sum()


def _chunks(states: Tensor, weight: Tensor) -> Iterator[tuple[slice, Tensor]]:
    size = max(_MIN_CHUNK_ROWS, _CHUNK_LOGITS[states.device.type] // len(weight))
    for start in range(0, len(states), size):
        rows = slice(start, start + size)
        yield rows, (states[rows] @ weight.T).log_softmax(-1, dtype=torch.float32)


class _FusedLoss(torch.autograd.Function):
    """Works out the gradients while each chunk's probabilities are at hand."""

    @staticmethod
    def forward(ctx: Any, states: Tensor, weight: Tensor, targets: Tensor, smoothing: float) -> Tensor:
        states_gradient, weight_gradient = torch.empty_like(states), torch.zeros_like(weight)
        loss = weight.new_zeros(())
        for rows, log_probs in _chunks(states, weight):
            wanted = targets[rows, None]
            loss -= (1 - smoothing) * log_probs.gather(1, wanted).sum() + smoothing * log_probs.mean(1).sum()
            errors = log_probs.exp_().scatter_add_(1, wanted, loss.new_full(wanted.shape, smoothing - 1))
            states_gradient[rows] = errors @ weight
            if errors.is_cpu:
                weight_gradient.addmm_(errors.T, states[rows])
            else:  # in-place products do not take part in mixed precision
                weight_gradient += errors.T @ states[rows]
        # Smoothing pulls every logit alike, which costs two vectors here and not a pass over each chunk.
        states_gradient -= smoothing * weight.mean(0)
        weight_gradient -= smoothing / len(weight) * states.sum(0)
        ctx.save_for_backward(states_gradient, weight_gradient)
        return loss

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None, None]:
        states_gradient, weight_gradient = ctx.saved_tensors
        return states_gradient * gradients[0], weight_gradient * gradients[0], None, None
