"""Attention over packed tokens, for whole sentences and for one decoding step."""

import math
from collections.abc import Sequence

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
        head = self.output.in_features // self.heads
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

    def step(self, states: Tensor, past: Tensor, ancestry: Tensor) -> Tensor:
        """A sentence's beams share one history, in which the bias `ancestry` shows each its own tokens.

        `past` is [sentences, 2, heads, slots, width / heads], and its last slots are filled here.
        """
        projected = self.project(self.norm(states)).view(len(past), -1, 3, self.heads, past.shape[-1])
        past[..., -projected.shape[1] :, :] = projected[:, :, 1:].permute(0, 2, 3, 1, 4)
        queries = projected[:, :, 0].transpose(1, 2)
        return self.output(self.mix(queries, past[:, 0], past[:, 1], ancestry).flatten(0, 1))


class CrossAttention(Attention):
    def __init__(self, shape: Architecture) -> None:
        super().__init__(shape)
        self.query = Linear(shape.width, shape.width, bias=False)
        self.project = Linear(shape.width, 2 * shape.width, bias=False)

    def remember(self, encoded: Tensor, source: Packed) -> tuple[Tensor, ...]:
        """The keys, values and padding bias of a source batch."""
        return *self.split(source.pad(self.project(encoded)), 2), source.padding_bias

    def forward(self, states: Tensor, target: Packed, encoded: Tensor, source: Packed) -> Tensor:
        queries = self.query(self.norm(states))
        if self.needs_no_padding(queries):
            return self.output(self.mix_packed([queries, *self.project(encoded).chunk(2, 1)], target, source, False))
        (queries,) = self.split(target.pad(queries), 1)
        return self.output(target.unpad(self.mix(queries, *self.remember(encoded, source))))

    def step(self, states: Tensor, memory: tuple[Tensor, ...]) -> Tensor:
        """A sentence's beams act as one sequence of queries, and so share its keys and values."""
        (queries,) = self.split(self.query(self.norm(states)).view(len(memory[0]), -1, states.shape[1]), 1)
        return self.output(self.mix(queries, *memory).flatten(0, 1))
