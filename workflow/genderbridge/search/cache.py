"""The keys and values that a batch attends to while it is decoded. They are not reordered with the beams."""

import math
from collections.abc import Iterable

import torch
from torch import Tensor
from torch.nn import functional as F

from genderbridge.nmt.model.packing import Packed

_VECTOR_BYTES = 64
_SPARE_STEPS = 8
_NARROW_HEAD = 32


class Cache:
    """A sentence's beams share its source's keys, and one history in which a bias shows each beam its own tokens.

    A layer's values are [sentences, heads, slots, width / heads], and its keys have the last two swapped.
    """

    def __init__(self, source: Packed, keys_and_values: Iterable[Tensor], heads: int, scale: float) -> None:
        """`keys_and_values` holds each layer's keys and values for the source's tokens, side by side."""
        self._heads, self._scale = heads, scale
        by_head = [_as_kept(source.by_head(own, 2, heads)) for own in keys_and_values]
        sample = by_head[0][0]
        # Slots come in whole vectors, on which a softmax is fastest.
        self._block = _VECTOR_BYTES // sample.itemsize
        spare = -source.longest % self._block
        self._sources = [_with_more_slots(keys.mT, values, spare) for keys, values in by_head]
        self._padding = F.pad(source.padding_bias, (0, spare), value=-math.inf).to(sample.dtype)
        self._pasts = [[sample[:, :, :0].mT, sample[:, :, :0]] for _ in by_head]
        # For each row and slot of its sentence's history: 0 for its own tokens, and otherwise -inf.
        self._ancestry = sample.new_empty(source.sentences, 0)
        self._newest = slice(0, 0)
        self.position = -1
        self.slot_positions = torch.zeros(0, dtype=torch.long, device=sample.device)

    def begin_step(self) -> Tensor:
        """Gives each row a slot for its newest token. Returns the bias, as [sentences, 1, beams, slots]."""
        sentences = len(self._padding)
        beams = len(self._ancestry) // sentences
        self.position, self._newest = self.position + 1, slice(self._newest.stop, self._newest.stop + beams)
        if self._newest.stop > self._ancestry.shape[1]:
            more = self._block * math.ceil(_SPARE_STEPS * beams / self._block)
            for past in self._pasts:
                past[:] = _with_more_slots(past[0], past[1], more)
            self._ancestry = F.pad(self._ancestry, (0, more), value=-math.inf)
            self.slot_positions = F.pad(self.slot_positions, (0, more))
        self.slot_positions[self._newest] = self.position
        bias = self._ancestry.view(sentences, 1, beams, -1)
        bias[..., self._newest].diagonal(dim1=2, dim2=3).zero_()
        return bias

    def attend_to_self(self, layer: int, bias: Tensor, projected: Tensor) -> Tensor:
        """`projected` has each row's query, key and value."""
        (queries, new_keys, new_values), (keys, values) = self._by_head(projected, 3), self._pasts[layer]
        keys[..., self._newest], values[:, :, self._newest] = new_keys.mT, new_values
        return self._attend(queries, self._pasts[layer], bias)

    def attend_to_source(self, layer: int, queries: Tensor) -> Tensor:
        """A sentence's beams act as one sequence of queries."""
        return self._attend(self._by_head(queries, 1)[0], self._sources[layer], self._padding)

    def advance(self, rows: Tensor, sentences: Tensor | None) -> None:
        """As `Stepper.advance`."""
        self._ancestry = self._ancestry.index_select(0, rows)
        if sentences is None:
            return
        places = (sentences != torch.arange(len(sentences), device=rows.device)).nonzero()[:, 0]
        movers = sentences[places]
        for own in (*self._pasts, *self._sources):  # `values[sentences]`, copying only those that change place
            own[:] = (values.index_copy_(0, places, values.index_select(0, movers))[: len(sentences)] for values in own)
        self._padding = self._padding[sentences]

    def _by_head(self, rows: Tensor, parts: int) -> Tensor:
        sentences = len(self._padding)
        return rows.view(sentences, len(rows) // sentences, parts, self._heads, -1).permute(2, 0, 3, 1, 4)

    def _attend(self, queries: Tensor, keys_and_values: list[Tensor], bias: Tensor) -> Tensor:
        # With so few queries, plain products beat the fused kernels. Nor do they plan each new shape, as cuDNN does.
        keys, values = keys_and_values
        attention = torch.add(bias, queries.to(keys.dtype) @ keys, alpha=self._scale).softmax(-1)
        mixed = (attention @ values).transpose(1, 2).to(queries.dtype, memory_format=torch.contiguous_format)
        return mixed.reshape(-1, self._heads * values.shape[3])


def _as_kept(by_head: Tensor) -> Tensor:
    """The CPU's bf16 products rearrange their operands, which on narrow heads costs more than it saves."""
    return by_head.float() if by_head.is_cpu and by_head.shape[-1] <= _NARROW_HEAD else by_head


def _with_more_slots(keys: Tensor, values: Tensor, count: int) -> list[Tensor]:
    blank = values.new_zeros(*values.shape[:2], count, values.shape[3])
    if keys.is_cpu and keys.dtype == torch.float32:  # this kernel is twice as fast on keys that lie transposed
        return [torch.cat([keys, blank.view(blank.mT.shape)], 3), torch.cat([values, blank], 2)]
    return [torch.cat([keys.mT, blank], 2).mT, torch.cat([values, blank], 2)]
