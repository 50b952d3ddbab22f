"""Matrix products at the CPU's full vector width.

On AMD processors torch's default library, MKL, leaves AVX-512 unused, and oneDNN is twice as fast.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from genderbridge.core.device import CPU_FEATURES, has_bf16

ONEDNN_IS_FASTER = {"AuthenticAMD", "avx512f"} <= CPU_FEATURES and "amx_bf16" not in CPU_FEATURES
_ONEDNN_HAS_BF16 = has_bf16(torch.device("cpu")) and torch.backends.mkldnn.is_available()

# oneDNN compiles a kernel for each shape, so it gets the tokens in whole blocks, and MKL the few left over.
_BLOCK = 64
_USUAL_ROWS = 256


@contextmanager
def through_onednn() -> Iterator[None]:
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
    with through_onednn():
        torch.mm(tokens[:whole], matrix, out=result[:whole])
    torch.mm(tokens[whole:], matrix, out=result[whole:])
    return result


def add_outer_products(total: Tensor, first: Tensor, second: Tensor) -> Tensor:
    """`total += first.T @ second`, outside autograd. Both have a row for each token."""
    if whole := _blocked_rows(first):
        with through_onednn():
            total.addmm_(first[:whole].T, second[:whole])
    return total.addmm_(first[whole:].T, second[whole:])


class Linear(nn.Linear):
    """Its weights stay in fp32, and it computes in its input's precision."""

    def forward(self, tokens: Tensor, relu: bool = False) -> Tensor:
        if _blocked_rows(tokens) or can_fuse(tokens):
            return _Linear.apply(tokens, self.weight, self.bias, relu)
        bias = None if self.bias is None else self.bias.to(tokens.dtype)
        result = F.linear(tokens, self.weight.to(tokens.dtype), bias)
        return result.relu_() if relu else result


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, tokens: Tensor, weight: Tensor, bias: Tensor | None, relu: bool) -> Tensor:
        weight, bias = weight.to(tokens.dtype), None if bias is None else bias.to(tokens.dtype)
        if tokens.dtype == torch.bfloat16:
            result = fused_product(tokens, weight, bias, "relu" if relu else "none")
        else:
            result = product(tokens, weight.T)
            result = result if bias is None else result.add_(bias)
            result = result.relu_() if relu else result
        ctx.save_for_backward(tokens, weight, result if relu else None)
        return result

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor | None, None]:
        (tokens, weight, rectified), gradient = ctx.saved_tensors, gradients[0].contiguous()
        if rectified is not None:
            gradient = torch.ops.aten.threshold_backward(gradient, rectified, 0)
        is_fp32 = weight.dtype == torch.float32
        weight_gradient = (
            add_outer_products(torch.zeros_like(weight), gradient, tokens) if is_fp32 else gradient.T @ tokens
        )
        return product(gradient, weight), weight_gradient, gradient.sum(0) if ctx.needs_input_grad[2] else None, None


def can_fuse(tokens: Tensor) -> bool:
    """Whether `fused_product` takes these tokens."""
    return tokens.is_cpu and tokens.dtype == torch.bfloat16 and _ONEDNN_HAS_BF16


def fused_product(tokens: Tensor, weight: Tensor, bias: Tensor | None, activation: str) -> Tensor:
    """A linear layer and its activation in one pass of oneDNN's, outside autograd."""
    return torch.ops.mkldnn._linear_pointwise(tokens, weight, bias, activation, [], "")


def _blocked_rows(tokens: Tensor) -> int:
    is_eligible = tokens.is_cpu and tokens.dtype == torch.float32 and not torch.compiler.is_compiling()
    return len(tokens) // _BLOCK * _BLOCK if ONEDNN_IS_FASTER and is_eligible else 0


class FixedLinear(nn.Module):
    """A linear layer that no longer learns, with its weight cast once, and laid out for oneDNN where that helps."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None, dtype: torch.dtype = torch.float32) -> None:
        super().__init__()
        self._weight, self._bias = weight.detach().to(dtype), None if bias is None else bias.detach().to(dtype)
        if weight.is_cpu and (_ONEDNN_HAS_BF16 if dtype == torch.bfloat16 else ONEDNN_IS_FASTER):
            self._weight = torch.ops.mkldnn._reorder_linear_weight(self._weight.contiguous(), _USUAL_ROWS)

    def forward(self, tokens: Tensor, relu: bool = False) -> Tensor:
        if not self._weight.is_mkldnn:
            result = F.linear(tokens, self._weight, self._bias)
            return result.relu_() if relu else result
        rows = len(tokens)
        if spare := rounded_up(max(1, rows)) - rows:
            tokens = F.pad(tokens, (0, 0, 0, spare))
        result = fused_product(tokens, self._weight, self._bias, "relu" if relu else "none")
        return result[:rows] if spare else result


def with_aligned_rows(weight: Tensor) -> Tensor:
    """With rows of zeros up to a multiple of 64, for the kernels that are slow on a vocabulary of an odd size."""
    return weight if weight.is_cpu and weight.dtype == torch.float32 else F.pad(weight, (0, 0, 0, -len(weight) % 64))


def rounded_up(count: int) -> int:
    """To one of eight sizes between each two powers of two, so that few kernels are compiled."""
    step = 1 << max(2, count.bit_length() - 4)
    return math.ceil(count / step) * step
