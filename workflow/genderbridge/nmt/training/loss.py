"""The output layer and its label-smoothed loss, fused so that no tokens × vocabulary matrix is kept."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from genderbridge.nmt.model.products import add_outer_products, product, with_aligned_rows

# Logits per chunk: on the CPU they stay in cache, on a GPU they fill it with work.
_CPU_CHUNK_LOGITS, _BF16_CHUNK_LOGITS, _GPU_CHUNK_LOGITS = 1 << 20, 1 << 22, 1 << 29
_ROW_BLOCK = 256
_SMALLEST = torch.finfo(torch.float32).tiny  # caps a token's reported loss at 87; the gradients are not capped


def smoothed_loss(states: Tensor, weight: Tensor, targets: Tensor, smoothing: float) -> Tensor:
    """Equals `cross_entropy(states @ weight.T, targets, label_smoothing=smoothing, reduction="sum")`.

    Any states past the last target are filler, and get no gradient.
    """
    return _FusedLoss.apply(states, weight, targets, smoothing)


@torch.no_grad()
def plain_loss(states: Tensor, weight: Tensor, targets: Tensor) -> Tensor:
    """The summed negative log-likelihood, for validation."""
    chunks = _chunks(states, with_aligned_rows(weight.to(states.dtype)), len(weight))
    return torch.stack([F.cross_entropy(own.float(), targets[rows], reduction="sum") for rows, own in chunks]).sum()


def _chunks(states: Tensor, weight: Tensor, vocabulary: int) -> Iterator[tuple[slice, Tensor]]:
    is_plain = states.is_cpu and states.dtype == torch.float32
    most = _CPU_CHUNK_LOGITS if is_plain else _BF16_CHUNK_LOGITS if states.is_cpu else _GPU_CHUNK_LOGITS
    size = max(1 if is_plain else 2, most // len(weight) // _ROW_BLOCK) * _ROW_BLOCK
    columns = weight.T.contiguous() if is_plain else weight.T  # that kernel would rearrange it for each chunk
    for start in range(0, len(states), size):
        rows = slice(start, start + size)
        logits = product(states[rows], columns)
        logits[:, vocabulary:] = -torch.inf
        yield rows, logits


class _FusedLoss(torch.autograd.Function):
    """Works out the gradients while each chunk's probabilities are at hand, with one softmax and no log."""

    @staticmethod
    def forward(ctx: Any, states: Tensor, weight: Tensor, targets: Tensor, smoothing: float) -> Tensor:
        cast, real = with_aligned_rows(weight.to(states.dtype)), states[: len(targets)].to(weight.dtype)
        # The smoothing's share of the gradients needs no pass over the logits.
        mean = weight.mean(0)
        weight_gradient = (-smoothing / len(weight) * real.sum(0)).repeat(len(cast), 1)
        states_gradient, likelihoods = torch.empty_like(states, dtype=weight.dtype), []
        for rows, logits in _chunks(states, cast, len(weight)):
            errors, wanted = torch.softmax(logits, -1, out=logits), targets[rows]
            errors[len(wanted) :] = 0
            places = (torch.arange(len(wanted), device=wanted.device), wanted)
            likelihoods.append(likely := errors[places])
            if errors.dtype == weight.dtype:
                errors[places] = likely - (1 - smoothing)
            else:  # near 1, bf16 is too coarse to tell what a probability lacks; the sum of the others does
                errors[places] = torch.zeros_like(likely)
                errors[places] = smoothing - errors[: len(wanted)].sum(1)
            states_gradient[rows] = product(errors, cast)
            add_outer_products(weight_gradient, errors, states[rows])
        states_gradient[: len(targets)] -= smoothing * mean
        ctx.save_for_backward(states_gradient, weight_gradient[: len(weight)])
        surprise = -torch.cat(likelihoods).float().clamp_min(_SMALLEST).log().sum()
        return surprise + smoothing * weight.index_select(0, targets).sub_(mean).mul_(real).sum()

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None, None]:
        states_gradient, weight_gradient = ctx.saved_tensors
        return states_gradient * gradients[0], weight_gradient * gradients[0], None, None
