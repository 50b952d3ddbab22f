"""The keys and values that a batch attends to while it is decoded. They are never reordered."""

import math
from collections.abc import Iterable

import torch
from torch import Tensor
from torch.nn import functional as F

from genderbridge.nmt.model.packing import Packed

# Slots come in such blocks, so that a softmax fills whole vectors and the products keep their shapes for a while.
_BLOCK = 16


class Cache:
    """A sentence's beams share its source's keys, and one history in which a bias shows each beam its own tokens.

    Each layer's keys and values are one tensor of [2, sentences, heads, slots, width / heads].
    """

    def __init__(self, source: Packed, remembered: Iterable[Tensor], heads: int, scale: float) -> None:
        """`remembered` holds each layer's keys and values for the source's tokens, side by side."""
        self._heads, self._scale, spare = heads, scale, -source.longest % _BLOCK
        self._sources = [F.pad(self._by_head(source.pad(own), 2), (0, 0, 0, spare)).contiguous() for own in remembered]
        first = self._sources[0]
        self._padding = F.pad(source.padding_bias, (0, spare), value=-math.inf).to(first.dtype)
        self._pasts = [first.new_empty(*first.shape[:3], 0, first.shape[4]) for _ in self._sources]
        # For each row and slot of its sentence's history: 0 for its own tokens, and otherwise -inf.
        self._ancestry = first.new_empty(source.sentences, 0)
        self._newest = slice(0, 0)
        self.position = -1
        self.slot_positions = torch.zeros(0, dtype=torch.long, device=first.device)

    def begin_step(self) -> Tensor:
        """Gives each row a slot for its newest token. Returns the bias, as [sentences, 1, beams, slots]."""
        sentences = len(self._padding)
        beams = len(self._ancestry) // sentences
        self.position, self._newest = self.position + 1, slice(self._newest.stop, self._newest.stop + beams)
        if self._newest.stop > (slots := self._ancestry.shape[1]):
            more = _BLOCK * math.ceil((beams + slots / 4) / _BLOCK)
            for layer, past in enumerate(self._pasts):
                self._pasts[layer] = torch.cat([past, past.new_zeros(*past.shape[:3], more, past.shape[4])], 3)
            self._ancestry = F.pad(self._ancestry, (0, more), value=-math.inf)
            self.slot_positions = F.pad(self.slot_positions, (0, more))
        self.slot_positions[self._newest] = self.position
        bias = self._ancestry.view(sentences, 1, beams, -1)
        bias[..., self._newest].diagonal(dim1=2, dim2=3).zero_()
        return bias

    def attend_to_self(self, layer: int, bias: Tensor, projected: Tensor) -> Tensor:
        """`projected` has each row's query, key and value."""
        parts = self._by_head(projected.view(len(self._padding), -1, projected.shape[1]), 3)
        self._pasts[layer][..., self._newest, :] = parts[1:]
        return self._attend(parts[0], self._pasts[layer], bias)

    def attend_to_source(self, layer: int, queries: Tensor) -> Tensor:
        """A sentence's beams act as one sequence of queries."""
        (by_head,) = self._by_head(queries.view(len(self._padding), -1, queries.shape[1]), 1)
        return self._attend(by_head, self._sources[layer], self._padding)

    def advance(self, rows: Tensor, sentences: Tensor | None) -> None:
        """As `Stepper.advance`."""
        self._ancestry = self._ancestry[rows]
        if sentences is None:
            return
        places = (sentences != torch.arange(len(sentences), device=rows.device)).nonzero()[:, 0]
        movers = sentences[places]

        def kept(values: Tensor) -> Tensor:
            """`values[:, sentences]`, copying only the sentences that change place."""
            return values.index_copy_(1, places, values.index_select(1, movers))[:, : len(sentences)]

        self._pasts, self._sources = list(map(kept, self._pasts)), list(map(kept, self._sources))
        self._padding = self._padding[sentences]

    def _by_head(self, padded: Tensor, parts: int) -> Tensor:
        return padded.unflatten(2, (parts, self._heads, -1)).permute(2, 0, 3, 1, 4)

    def _attend(self, queries: Tensor, remembered: Tensor, bias: Tensor) -> Tensor:
        # With so few queries, plain products beat the fused kernels. Nor do they plan each new shape, as cuDNN does.
        keys, values = remembered
        weights = torch.add(bias, queries @ keys.mT, alpha=self._scale).softmax(-1)
        return (weights @ values).transpose(1, 2).flatten(2).flatten(0, 1)
