"""The output layer and its label-smoothed loss, fused so that no tokens × vocabulary matrix is kept."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from genderbridge.nmt.model.products import add_outer_products, can_fuse, fused_product, product, with_aligned_rows

# Logits per chunk: on the CPU they stay in cache, on a GPU they fill it with work.
_CPU_CHUNK_LOGITS, _GPU_CHUNK_LOGITS = 1 << 20, 1 << 29
_ROW_BLOCK = 256
_SIGMOID_SHIFT = 40
_SMALLEST = torch.finfo(torch.float32).tiny  # caps a token's reported loss at 87; the gradients are not capped


def smoothed_loss(states: Tensor, weight: Tensor, targets: Tensor, smoothing: float) -> Tensor:
    """Equals `cross_entropy(states @ weight.T, targets, label_smoothing=smoothing, reduction="sum")`.

    Any states past the last target are filler, and get no gradient.
    """
    return _FusedLoss.apply(states, weight, targets, smoothing)


@torch.no_grad()
def plain_loss(states: Tensor, weight: Tensor, targets: Tensor) -> Tensor:
    """The summed negative log-likelihood, for validation."""
    columns, chunks = weight.T.to(states.dtype), _chunks(states, len(weight))
    losses = [
        F.cross_entropy(product(states[rows], columns).float(), targets[rows], reduction="sum") for rows in chunks
    ]
    return torch.stack(losses).sum()


def _chunks(states: Tensor, vocabulary: int) -> list[slice]:
    if not states.is_cpu:
        blocks = _GPU_CHUNK_LOGITS // vocabulary // _ROW_BLOCK
    else:  # bf16's products are too quick to be worth starting on one block
        blocks = max(_CPU_CHUNK_LOGITS // vocabulary // _ROW_BLOCK, 1 if states.dtype == torch.float32 else 2)
    return [slice(start, start + blocks * _ROW_BLOCK) for start in range(0, len(states), blocks * _ROW_BLOCK)]


def _by_softmax(states: Tensor, weight: Tensor, vocabulary: int) -> Callable[[slice], Tensor]:
    """Gives the probabilities of some rows."""
    # The CPU's kernel would otherwise rearrange the weight for each chunk.
    columns = weight.T.contiguous() if weight.is_cpu else weight.T

    def probabilities(rows: slice) -> Tensor:
        logits = product(states[rows], columns)
        logits[:, vocabulary:] = -torch.inf
        return torch.softmax(logits, -1, out=logits)

    return probabilities


def _by_sigmoid(states: Tensor, weight: Tensor, vocabulary: int, target_logits: Tensor) -> Callable[[slice], Tensor]:
    """Gives the probabilities of some rows, each row times a factor of its own, at half a softmax's cost.

    Far below 0 a sigmoid equals exp, and oneDNN applies it inside the product, before the logits are rounded. One more
    column moves each row's logits down there. It errs only where a token is e^35 times as likely as the target.
    """
    shifted = F.pad(states, (0, 2))  # bf16 is multiplied in pairs
    shifted[: len(target_logits), -1] = -target_logits - _SIGMOID_SHIFT
    widened = F.pad(weight, (0, 2), value=1)

    def probabilities(rows: slice) -> Tensor:
        scaled = fused_product(shifted[rows], widened, None, "sigmoid")
        scaled[:, vocabulary:] = 0
        return scaled

    return probabilities


class _FusedLoss(torch.autograd.Function):
    """Works out the gradients while each chunk's probabilities are at hand."""

    @staticmethod
    def forward(ctx: Any, states: Tensor, weight: Tensor, targets: Tensor, smoothing: float) -> Tensor:
        cast, real = with_aligned_rows(weight.to(states.dtype)), states[: len(targets)].to(weight.dtype)
        target_logits = weight.index_select(0, targets).mul_(real).sum(1)
        if can_fuse(states):
            probabilities = _by_sigmoid(states, cast, len(weight), target_logits)
        else:
            probabilities = _by_softmax(states, cast, len(weight))
        state_gradient, weight_gradient = torch.zeros_like(states, dtype=weight.dtype), torch.zeros_like(cast)
        likelihoods = []
        for rows in _chunks(states, len(weight)):
            errors = probabilities(rows)
            chunk_likelihoods, totals = _subtract_targets(errors, targets[rows], smoothing)
            likelihoods.append(chunk_likelihoods)
            state_gradient[rows] = product(errors, cast) / totals
            add_outer_products(weight_gradient, errors, (states[rows] / totals).to(states.dtype))
        # The smoothing's share of the gradients needs no pass over the logits.
        mean, summed = weight.mean(0), real.sum(0)
        state_gradient[: len(targets)] -= smoothing * mean
        ctx.save_for_backward(
            state_gradient, weight_gradient[: len(weight)].to(weight.dtype).sub_(smoothing / len(weight) * summed)
        )
        negative_log_likelihood = -torch.cat(likelihoods).clamp_min(_SMALLEST).log().sum()
        return negative_log_likelihood + smoothing * (target_logits.sum() - summed @ mean)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None, None]:
        state_gradient, weight_gradient = ctx.saved_tensors
        return state_gradient * gradients[0], weight_gradient * gradients[0], None, None


def _subtract_targets(probabilities: Tensor, targets: Tensor, smoothing: float) -> tuple[Tensor, Tensor]:
    """In place, and filler's rows become 0. Returns each target's likelihood, and the sum that each row had."""
    real, places = probabilities[: len(targets)], (torch.arange(len(targets), device=targets.device), targets)
    probabilities[len(targets) :] = 0
    own = real[places].float()
    real[places] = real.new_zeros(())
    # Near 1, bf16 is too coarse to tell what a probability lacks.
    others = 1 - own if real.dtype == torch.float32 else real.sum(1).float()
    totals = own + others
    real[places] = (smoothing * totals - others).to(real.dtype)
    return own / totals, F.pad(totals, (0, len(probabilities) - len(targets)), value=1)[:, None]
