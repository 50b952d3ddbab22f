"""Matrix products at the CPU's full vector width.

On AMD processors torch's default library, MKL, leaves AVX-512 unused, and oneDNN is twice as fast.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from genderbridge.nmt.model.device import CPU_FEATURES, has_bf16

ONEDNN_IS_FASTER = {"AuthenticAMD", "avx512f"} <= CPU_FEATURES and "amx_bf16" not in CPU_FEATURES

# oneDNN compiles a kernel for each shape, so it gets the tokens in whole blocks, and MKL the few left over.
_BLOCK = 64
_USUAL_ROWS = 256


@contextmanager
def _through_onednn() -> Iterator[None]:
    """Allowing bf16 is torch's only switch for this. Without AMX, oneDNN still computes in fp32."""
    matmul: Any = torch.backends.mkldnn.matmul  # type: ignore[attr-defined]
    before = matmul.fp32_precision
    matmul.fp32_precision = "bf16" if ONEDNN_IS_FASTER else before
    try:
        yield
    finally:
        matmul.fp32_precision = before


def product(tokens: Tensor, matrix: Tensor) -> Tensor:
    """`tokens @ matrix`, outside autograd."""
    if not (whole := _blocked_rows(tokens)):
        return tokens @ matrix
    result = tokens.new_empty(len(tokens), matrix.shape[1])
    with _through_onednn():
        torch.mm(tokens[:whole], matrix, out=result[:whole])
    torch.mm(tokens[whole:], matrix, out=result[whole:])
    return result


def add_outer_products(total: Tensor, first: Tensor, second: Tensor, keep: float = 1) -> Tensor:
    """`total = keep * total + first.T @ second`, outside autograd. Both have a row for each token."""
    if first.dtype != total.dtype:  # in-place products do not take part in mixed precision
        return torch.add(first.T @ second, total, alpha=keep, out=total)
    if whole := _blocked_rows(first):
        with _through_onednn():
            total.addmm_(first[:whole].T, second[:whole], beta=keep)
    return total.addmm_(first[whole:].T, second[whole:], beta=1 if whole else keep)


class Linear(nn.Linear):
    def forward(self, tokens: Tensor, relu: bool = False) -> Tensor:
        if _blocked_rows(tokens):
            result = _Linear.apply(tokens, self.weight)
            result = result if self.bias is None else result.add_(self.bias)
        else:
            result = super().forward(tokens)
        return result.relu_() if relu else result


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, tokens: Tensor, weight: Tensor) -> Tensor:
        ctx.save_for_backward(tokens, weight)
        return product(tokens, weight.T)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor]:
        (tokens, weight), gradient = ctx.saved_tensors, gradients[0].contiguous()
        return product(gradient, weight), add_outer_products(torch.empty_like(weight), gradient, tokens, keep=0)


def _blocked_rows(tokens: Tensor) -> int:
    plain = tokens.is_cpu and not torch.is_autocast_enabled("cpu") and not torch.compiler.is_compiling()
    return len(tokens) // _BLOCK * _BLOCK if ONEDNN_IS_FASTER and plain else 0


class Fixed(nn.Module):
    """A linear layer that no longer learns, with its weight cast once, and laid out for oneDNN where that helps."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None, dtype: torch.dtype = torch.float32) -> None:
        super().__init__()
        self._weight, self._bias = weight.detach().to(dtype), None if bias is None else bias.detach().to(dtype)
        is_faster = has_bf16(weight.device) if dtype == torch.bfloat16 else ONEDNN_IS_FASTER
        if weight.is_cpu and is_faster and torch.backends.mkldnn.is_available():
            self._weight = torch.ops.mkldnn._reorder_linear_weight(self._weight.contiguous(), _USUAL_ROWS)

    def forward(self, tokens: Tensor, relu: bool = False) -> Tensor:
        if not self._weight.is_mkldnn:
            result = F.linear(tokens, self._weight, self._bias)
            return result.relu_() if relu else result
        rows = len(tokens)
        if spare := rounded_up(max(1, rows)) - rows:
            tokens = F.pad(tokens, (0, 0, 0, spare))
        result = torch.ops.mkldnn._linear_pointwise(
            tokens, self._weight, self._bias, "relu" if relu else "none", [], ""
        )
        return result[:rows] if spare else result


def rounded_up(count: int) -> int:
    """To one of eight sizes between each two powers of two, so that few kernels are compiled."""
    step = 1 << max(2, count.bit_length() - 4)
    return -(-count // step) * step
