"""Dropout whose masks are cheap on the CPU, where torch's own take over a quarter of a step."""

import math

import numpy as np
import torch
from torch import Tensor, nn

_LEVELS = 1 << 16
_bits = np.random.SFC64(0)


def seed_noise(*key: int) -> None:
    """Make all coming masks a function of `key`, so that resuming needs no generator state."""
    _bits.state = np.random.SFC64(key).state
    seed = int(_bits.random_raw())
    # `torch.manual_seed` records a traceback for each kind of device that is absent, which is slow.
    torch.default_generator.manual_seed(seed)
    if torch.cuda.is_initialized():
        torch.cuda.manual_seed(seed)


class Dropout(nn.Module):
    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate
        self._dropped_levels = min(round(rate * _LEVELS), _LEVELS - 1)

    @property
    def active(self) -> bool:
        return self.training and self.rate > 0

    def forward(self, values: Tensor) -> Tensor:
        if not self.active:
            return values
        if values.device.type != "cpu":
            return nn.functional.dropout(values, self.rate)
        return values * self._mask(values.shape)

    def _mask(self, shape: torch.Size) -> Tensor:
        """Four 16-bit draws are cut from each 64-bit random number."""
        count = math.prod(shape)
        draws = torch.from_numpy(_bits.random_raw((count + 3) // 4).view(np.int16)[:count])
        kept = draws.float().ge_(self._dropped_levels - _LEVELS // 2)
        return kept.mul_(_LEVELS / (_LEVELS - self._dropped_levels)).view(shape)
