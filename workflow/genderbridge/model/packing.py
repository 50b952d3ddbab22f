"""Batches without padding: every layer but attention sees only real tokens, end to end."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from genderbridge.text.dataset import Integers


class Packed:
    """A batch's tokens, and the way to and from the padded layout that attention needs."""

    def __init__(self, tokens: Integers, lengths: Integers, device: torch.device) -> None:
        def moved(values: np.typing.NDArray[np.number]) -> Tensor:
            return torch.from_numpy(values).to(device, non_blocking=True)

        is_real = np.arange(lengths.max()) < lengths[:, None]
        rows, positions = np.nonzero(is_real)
        self.sentences, self.longest = is_real.shape
        self.tokens, self.lengths = moved(tokens), moved(lengths)
        self.rows, self.positions = moved(rows), moved(positions)
        self.padding_bias = moved(np.where(is_real, 0, -np.inf).astype(np.float32))[:, None, None, :]
        self._slots = None if is_real.all() else moved(np.flatnonzero(is_real))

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
        return self.padding_bias[:, 0, 0] == 0

    def padded_tokens(self) -> Tensor:
        return self.pad(self.tokens[:, None]).squeeze(-1)

    def unpad(self, padded: Tensor) -> Tensor:
        flat = padded.reshape(self.sentences * self.longest, -1)
        return flat if self._slots is None else flat.index_select(0, self._slots)

    def mean(self, packed: Tensor) -> Tensor:
        """Each sentence's mean over its real tokens."""
        return self.pad(packed).sum(1) / self.lengths[:, None]
