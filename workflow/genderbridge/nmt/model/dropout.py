"""Dropout whose masks are cheap on the CPU, where torch's own take over a quarter of a step."""

import math

import numpy as np
import torch
from torch import Tensor, nn

_LEVELS = 1 << 16
_OFFSETS = 1 << 20
_bits = np.random.SFC64(0)
_long_masks: dict[float, Tensor] = {}  # by rate


def seed_noise(*key: int) -> None:
    """Make all the CPU's coming masks a function of `key`, so that resuming needs no generator state."""
    _bits.state = np.random.SFC64(key).state
    seed = int(_bits.random_raw())
    # `torch.manual_seed` records a traceback for each kind of device that is absent, which is slow.
    torch.default_generator.manual_seed(seed)


class Dropout(nn.Module):
    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    @property
    def active(self) -> bool:
        return self.training and self.rate > 0

    def forward(self, values: Tensor) -> Tensor:
        if not self.active:
            return values
        if values.device.type != "cpu":
            return nn.functional.dropout(values, self.rate)
        return values * self.mask(values)

    def mask(self, values: Tensor) -> Tensor:
        """For the CPU: zeros, and the factor that keeps the mean."""
        draw = _cut_from_long_mask if values.dtype == torch.bfloat16 else _drawn
        return draw(self.rate, math.prod(values.shape)).view(values.shape)


def _drawn(rate: float, count: int, bits: np.random.SFC64 = _bits) -> Tensor:
    """Four 16-bit draws are cut from each 64-bit random number."""
    dropped = min(round(rate * _LEVELS), _LEVELS - 1)
    draws = torch.from_numpy(bits.random_raw((count + 3) // 4).view(np.int16)[:count])
    return draws.float().ge_(dropped - _LEVELS // 2).mul_(_LEVELS / (_LEVELS - dropped))


def _cut_from_long_mask(rate: float, count: int) -> Tensor:
    """A stretch of one long mask, from a random one of a million places. Beside bf16 products, drawing is slow."""
    if len(_long_masks.get(rate, ())) < _OFFSETS + count:
        # The rate gives way to the nearest one whose factor bf16 holds exactly. A longer mask begins like a shorter.
        factor = torch.tensor(1 / (1 - rate)).bfloat16().item()
        _long_masks[rate] = _drawn(1 - 1 / factor, _OFFSETS + count + count // 2, np.random.SFC64(0)).bfloat16()
    start = int(_bits.random_raw()) % _OFFSETS
    return _long_masks[rate][start : start + count]
