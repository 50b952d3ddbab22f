"""Where the networks run: CUDA with bf16 if there is a GPU, otherwise the CPU."""

import ctypes
import platform

import numpy as np
import torch
from numpy.typing import NDArray

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def tune_process() -> None:
    """For our own processes only: a caller's must stay as it is."""
    torch.set_flush_denormal(True)  # a confident softmax is full of denormals, which stall a CPU
    if platform.libc_ver()[0] == "glibc":
        # By default each large tensor's pages go back to the kernel, only to be faulted in again next step.
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 1 << 30)
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 1 << 25)


def pick_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    enabled = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast("cuda", torch.bfloat16, enabled=enabled)


def to_device(values: NDArray[np.generic], device: torch.device) -> torch.Tensor:
    """A copy from pinned memory only joins the GPU's queue, so the host gets on with the next batch."""
    tensor = torch.from_numpy(values)
    return (tensor.pin_memory() if device.type == "cuda" else tensor).to(device, non_blocking=True)
