"""Batches without padding: every layer but attention sees only real tokens, end to end."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from genderbridge.nmt.model.device import to_device
from genderbridge.nmt.text.dataset import Integers


class Packed:
    """A batch's tokens, and the way to and from the padded layout that the CPU's attention needs."""

    def __init__(self, tokens: Integers, lengths: Integers, device: torch.device) -> None:
        is_real = np.arange(lengths.max()) < lengths[:, None]
        self.sentences, self.longest = is_real.shape
        fields = (tokens, lengths, *np.nonzero(is_real), np.append(0, lengths.cumsum()))
        moved = to_device(np.concatenate(fields), device).split([len(field) for field in fields])
        self.tokens, self.lengths, self.rows, self.positions = moved[:4]
        self.borders = moved[4].int()  # where each sentence starts, and where the last one ends
        self._slots = None if is_real.all() else self.rows * self.longest + self.positions

    @classmethod
    def of(cls, sentences: Sequence[Sequence[int]], device: torch.device) -> "Packed":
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
        return self.pad(self.tokens[:, None]).squeeze(-1)

    def unpad(self, padded: Tensor) -> Tensor:
        flat = padded.reshape(self.sentences * self.longest, -1)
        return flat if self._slots is None else flat.index_select(0, self._slots)

    def mean(self, packed: Tensor) -> Tensor:
        """Each sentence's mean over its real tokens."""
        return self.pad(packed).sum(1) / self.lengths[:, None]
