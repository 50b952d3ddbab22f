"""Batches without padding: every layer but attention sees only real tokens, end to end."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from torch import Tensor

from genderbridge.core.device import has_flash_attention, to_device
from genderbridge.nmt.text.dataset import Integers


class Packed:
    """A batch's tokens, and the way to and from the padded layout that plain attention needs."""

    def __init__(self, tokens: Integers, lengths: Integers, device: torch.device) -> None:
        is_real = np.arange(lengths.max()) < lengths[:, None]
        (self.sentences, self.longest), self.count = is_real.shape, len(tokens)
        fields = (tokens, lengths, *np.nonzero(is_real), np.append(0, lengths.cumsum()))
        moved = to_device(np.concatenate(fields), device).split([len(field) for field in fields])
        self.tokens, self.lengths, self.rows, self.positions = moved[:4]
        self.borders = moved[4].int()  # where each sentence starts, and where the last one ends
        self.has_flash = has_flash_attention(device)  # asked here, outside the compiled layers
        self._slots = None if is_real.all() else self.rows * self.longest + self.positions

    @classmethod
    def of(cls, sentences: Sequence[Sequence[int]], device: torch.device) -> "Packed":
        """From each sentence's ids."""
        return cls(np.concatenate(sentences), np.array([len(ids) for ids in sentences]), device)

    def pad(self, packed: Tensor) -> Tensor:
        """[tokens, width] to [sentences, longest, width]."""
        if self._slots is not None:
            blank = packed.new_zeros(self.sentences * self.longest, packed.shape[-1])
            packed = blank.index_copy_(0, self._slots, packed)
        return packed.view(self.sentences, self.longest, -1)

    @property
    def is_real(self) -> Tensor:
        return torch.arange(self.longest, device=self.lengths.device) < self.lengths[:, None]

    @property
    def padding_bias(self) -> Tensor:
        return torch.where(self.is_real, 0.0, -torch.inf)[:, None, None, :]

    def padded_tokens(self) -> Tensor:
        """The ids as [sentences, longest], with 0 for padding."""
        return self.pad(self.tokens[:, None]).squeeze(-1)

    def unpad(self, padded: Tensor) -> Tensor:
        """[sentences, longest, width] to [tokens, width]."""
        flat = padded.reshape(self.sentences * self.longest, -1)
        return flat if self._slots is None else flat.index_select(0, self._slots)

    def by_head(self, projected: Tensor, parts: int, heads: int) -> Tensor:
        """[tokens, parts × width] to [parts, sentences, heads, longest, width / heads]."""
        return self.pad(projected).unflatten(2, (parts, heads, -1)).permute(2, 0, 3, 1, 4).contiguous()

    def joined(self, by_head: Tensor) -> Tensor:
        """One part of `by_head`, as [tokens, width] again."""
        return self.unpad(by_head.transpose(1, 2))

    def bias_toward(self, keys: Self, causal: bool) -> Tensor:
        """What these tokens add to their scores for `keys`, to see only those that they may."""
        if causal:
            return torch.full((self.longest,) * 2, -torch.inf, device=self.tokens.device).triu_(1)
        return keys.padding_bias

    def mean(self, packed: Tensor) -> Tensor:
        """Each sentence's mean over its real tokens."""
        return self.pad(packed[: self.count]).sum(1) / self.lengths[:, None]
