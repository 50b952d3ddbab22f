"""Attention over packed tokens, for whole sentences and for one decoding step."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from genderbridge.core.settings import Architecture
from genderbridge.nmt.model.dropout import Dropout
from genderbridge.nmt.model.norm import LayerNorm
from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.model.products import Linear

flash_attention = torch.ops.aten._flash_attention_forward


class Attention(nn.Module):
    """The part that self- and cross-attention share."""

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.heads, self.head_width = shape.heads, shape.width // shape.heads
        self.norm = LayerNorm(shape.width)
        self.output = Linear(shape.width, shape.width, bias=False)
        self.dropout = Dropout(shape.dropout)

    def needs_no_padding(self, has_flash: bool, dtype: torch.dtype) -> bool:
        """Whether FlashAttention's variable-length kernel takes such states."""
        return has_flash and dtype == torch.bfloat16 and self.head_width % 8 == 0 and self.head_width <= 128

    def mix(self, parts: Sequence[Tensor], target: Packed, source: Packed, causal: bool) -> Tensor:
        """`parts` are the queries, keys and values by head. torch's fused kernels are slower on short sentences."""
        queries, keys, values = parts
        bias = target.bias_toward(source, causal).to(queries.dtype)
        attention = torch.add(bias, queries @ keys.mT, alpha=self.head_width**-0.5).softmax(-1)
        return self.output(target.joined(self.dropout(attention) @ values))

    def mix_packed(self, parts: Sequence[Tensor], target: Packed, source: Packed, causal: bool) -> Tensor:
        """torch's `varlen_attn` is this kernel without dropout."""
        heads = [part.unflatten(1, (self.heads, -1)) for part in parts]
        lengths = (target.borders, source.borders, target.longest, source.longest)
        rate = self.dropout.rate if self.training else 0.0
        return self.output(flash_attention(*heads, *lengths, rate, causal, False)[0].flatten(1))


class SelfAttention(Attention):
    def __init__(self, shape: Architecture) -> None:
        super().__init__(shape)
        self.project = Linear(shape.width, 3 * shape.width, bias=False)

    def forward(self, states: Tensor, batch: Packed, causal: bool) -> Tensor:
        projected = self.project(self.norm(states))
        if self.needs_no_padding(batch.has_flash, states.dtype):
            return self.mix_packed(projected.chunk(3, 1), batch, batch, causal)
        return self.mix(batch.by_head(projected, 3, self.heads).unbind(), batch, batch, causal)

    def step(self, states: Tensor, attend: Callable[[Tensor], Tensor]) -> Tensor:
        """`attend` takes each hypothesis's newest query, key and value, and knows the earlier ones."""
        return self.output(attend(self.project(self.norm(states))))


class CrossAttention(Attention):
    def __init__(self, shape: Architecture) -> None:
        super().__init__(shape)
        self.query = Linear(shape.width, shape.width, bias=False)
        self.project = Linear(shape.width, 2 * shape.width, bias=False)

    def forward(self, states: Tensor, target: Packed, encoded: Tensor, source: Packed) -> Tensor:
        queries, keys_and_values = self.query(self.norm(states)), self.project(encoded)
        if self.needs_no_padding(target.has_flash, states.dtype):
            return self.mix_packed([queries, *keys_and_values.chunk(2, 1)], target, source, False)
        parts = [target.by_head(queries, 1, self.heads).squeeze(0), *source.by_head(keys_and_values, 2, self.heads)]
        return self.mix(parts, target, source, False)

    def step(self, states: Tensor, attend: Callable[[Tensor], Tensor]) -> Tensor:
        return self.output(attend(self.query(self.norm(states))))
