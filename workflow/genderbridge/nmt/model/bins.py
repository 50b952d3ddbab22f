"""Batches in the few, regular shapes that the CPU's bf16 kernels need.

oneDNN compiles a kernel for each shape, and a softmax is three times as fast on rows that fill whole vectors. So
filler rounds up the number of tokens, and attention sees bins of a round width, each with a few whole sentences.
"""

import math
from functools import partial
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor
from torch.nn import functional as F

from genderbridge.nmt.model.packing import Packed
from genderbridge.nmt.text.dataset import Integers

_TOKEN_BLOCK = _SLOT_BLOCK = 32
_SLOT_COST = 128  # moving a slot's query, key and value takes about as long as this many scores
_HIDDEN = -1e30  # finite, so that an empty slot, which sees nothing, has no NaN


class Bins(NamedTuple):
    """A batch's layout: this `number` of bins, each of which shares its `slots` among `sentences_each` sentences."""

    number: int
    sentences_each: int
    slots: int

    @classmethod
    def holding(cls, sentences: int, longest: int) -> "Bins":
        """The cheapest with room to spare, so that some slot is empty."""

        def with_room_for(each: int) -> "Bins":
            even_number = 2 * (sentences // (2 * each) + 1)
            return cls(even_number, each, math.ceil(each * longest / _SLOT_BLOCK) * _SLOT_BLOCK)

        return min(map(with_room_for, range(1, 17)), key=lambda own: own.number * own.slots * (own.slots + _SLOT_COST))


class Binned(Packed):
    """Filler takes part in nothing, so its gradient is zero. Empty slots and filler stand in for each other."""

    def __init__(self, tokens: Integers, lengths: Integers, bins: Bins) -> None:
        super().__init__(tokens, lengths, torch.device("cpu"))
        self._bins, each, count = bins, bins.sentences_each, self.count
        slots = self.rows // each * bins.slots + self.rows % each * (bins.slots // each) + self.positions
        self._token_of_slot = torch.full((bins.number * bins.slots,), count).index_copy_(0, slots, torch.arange(count))
        self._owners = torch.full_like(self._token_of_slot, -1).index_copy_(0, slots, self.rows).view(bins.number, -1)
        filler = partial(F.pad, pad=(0, _TOKEN_BLOCK - count % _TOKEN_BLOCK))
        self._slot_of_token = filler(slots, value=int(self._owners.argmin()))
        self.tokens, self.rows, self.positions = map(filler, (self.tokens, self.rows, self.positions))
        self._known: dict[object, Any] = {}

    def by_head(self, projected: Tensor, parts: int, heads: int) -> Tensor:
        pieces = _Moved.apply(projected.view(len(projected) * parts * heads, -1), *self._orders(parts * heads))
        return pieces.view(parts, heads, self._bins.number, self._bins.slots, -1)

    def joined(self, by_head: Tensor) -> Tensor:
        return _Moved.apply(by_head.flatten(0, 2), *self._orders(len(by_head))[::-1]).view(len(self.tokens), -1)

    def bias_toward(self, keys: Self, causal: bool) -> Tensor:
        if (name := (keys is self, causal)) not in self._known:
            sees = (self._owners[:, :, None] == keys._owners[:, None, :]) & (keys._owners >= 0)[:, None, :]
            self._known[name] = (~(sees.tril() if causal else sees)).bfloat16().mul_(_HIDDEN)
        return self._known[name]

    def _orders(self, pieces: int) -> tuple[Tensor, Tensor]:
        """For tokens that are cut into `pieces`: which piece goes to each place by head, and the way back."""
        if pieces not in self._known:
            each = torch.arange(pieces)
            there = self._token_of_slot * pieces + each[:, None]
            back = self._slot_of_token[:, None] + each * len(self._token_of_slot)
            self._known[pieces] = there.flatten(), back.flatten()
        return self._known[pieces]


class _Moved(torch.autograd.Function):
    """`rows[there]`, whose gradient goes `back` without the sums that autograd would make."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, there: Tensor, back: Tensor) -> Tensor:
        ctx.back = back
        return rows.index_select(0, there)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return gradients[0].contiguous().index_select(0, ctx.back), None, None
