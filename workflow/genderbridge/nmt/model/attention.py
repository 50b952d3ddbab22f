"""Attention over packed tokens, for whole sentences and for one decoding step."""

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from genderbridge.core.settings import Architecture
from genderbridge.nmt.model.dropout import Dropout
from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.model.products import Linear

flash_attention = torch.ops.aten._flash_attention_forward


class Attention(nn.Module):
    """The part that self- and cross-attention share. Heads are [batch, heads, length, width / heads]."""

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.heads = shape.heads
        self.norm = nn.LayerNorm(shape.width)
        self.output = Linear(shape.width, shape.width, bias=False)
        self.dropout = Dropout(shape.dropout)

    def split(self, padded: Tensor, parts: int) -> tuple[Tensor, ...]:
        batch, length, _ = padded.shape
        return padded.view(batch, length, parts, self.heads, -1).permute(2, 0, 3, 1, 4).contiguous().unbind()

    def mix(self, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None) -> Tensor:
        """Attend, and join the heads into [batch, length, width]."""
        if queries.is_cpu and self.training:  # torch's fused kernel would draw its own, slow masks
            scores = queries @ keys.transpose(2, 3)
            assert bias is not None
            weights = torch.add(bias, scores, alpha=queries.shape[-1] ** -0.5).softmax(-1)
            mixed = self.dropout(weights) @ values
        else:
            rate = self.dropout.rate if self.training else 0
            bias = bias if bias is None else bias.to(queries.dtype)
            mixed = F.scaled_dot_product_attention(queries, keys, values, bias, rate)
        return mixed.transpose(1, 2).flatten(2)

    def needs_no_padding(self, projected: Tensor) -> bool:
        """Whether FlashAttention's variable-length kernel takes these states."""
        head = self.norm.normalized_shape[0] // self.heads
        return not projected.is_cpu and projected.dtype == torch.bfloat16 and head % 8 == 0 and head <= 128

    def mix_packed(self, parts: Sequence[Tensor], target: Packed, source: Packed, causal: bool) -> Tensor:
        """`parts` are the queries, keys and values. torch's `varlen_attn` is this kernel without dropout."""
        heads = [part.unflatten(1, (self.heads, -1)) for part in parts]
        lengths = (target.borders, source.borders, target.longest, source.longest)
        rate = self.dropout.rate if self.training else 0.0
        return flash_attention(*heads, *lengths, rate, causal, False)[0].flatten(1)


class SelfAttention(Attention):
    def __init__(self, shape: Architecture) -> None:
        super().__init__(shape)
        self.project = Linear(shape.width, 3 * shape.width, bias=False)

    def forward(self, states: Tensor, batch: Packed, causal: bool) -> Tensor:
        projected = self.project(self.norm(states))
        if self.needs_no_padding(projected):
            return self.output(self.mix_packed(projected.chunk(3, 1), batch, batch, causal))
        queries, keys, values = self.split(batch.pad(projected), 3)
        bias = states.new_full((batch.longest,) * 2, -math.inf).triu_(1) if causal else batch.padding_bias
        return self.output(batch.unpad(self.mix(queries, keys, values, bias)))

    def step(self, states: Tensor, attend: Callable[[Tensor], Tensor]) -> Tensor:
        """`attend` takes each hypothesis's newest query, key and value, and knows the earlier ones."""
        return self.output(attend(self.project(self.norm(states))))


class CrossAttention(Attention):
    def __init__(self, shape: Architecture) -> None:
        super().__init__(shape)
        self.query = Linear(shape.width, shape.width, bias=False)
        self.project = Linear(shape.width, 2 * shape.width, bias=False)

    def forward(self, states: Tensor, target: Packed, encoded: Tensor, source: Packed) -> Tensor:
        queries = self.query(self.norm(states))
        if self.needs_no_padding(queries):
            return self.output(self.mix_packed([queries, *self.project(encoded).chunk(2, 1)], target, source, False))
        (queries,) = self.split(target.pad(queries), 1)
        keys, values = self.split(source.pad(self.project(encoded)), 2)
        return self.output(target.unpad(self.mix(queries, keys, values, source.padding_bias)))

    def step(self, states: Tensor, attend: Callable[[Tensor], Tensor]) -> Tensor:
        return self.output(attend(self.query(self.norm(states))))
