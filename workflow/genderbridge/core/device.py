"""Where the networks run, and in what precision."""

import ctypes
import logging
import os
import platform
import warnings
from functools import cache
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from genderbridge.core.errors import UserError
from genderbridge.core.locks import JOBS_PER_GPU

DEVICE_VARIABLE = "GENDERBRIDGE_DEVICE"
DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16}

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_CPU_INFO = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
CPU_FEATURES = frozenset(_CPU_INFO.split())


def tune_process() -> None:
    """For our own processes only: a caller's must stay as it is."""
    torch.set_flush_denormal(True)  # a confident softmax is full of denormals, which stall a CPU
    torch.backends.cuda.enable_cudnn_sdp(False)  # it takes 30 ms to plan each new shape, and decoding makes hundreds
    if platform.libc_ver()[0] == "glibc":
        # By default each large tensor's pages go back to the kernel, only to be faulted in again next step.
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 1 << 30)
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 1 << 25)
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)  # the heaps of other threads give pages back regardless


def wanted_device() -> str:
    """`cpu` or `cuda` if the user has chosen one, and otherwise empty."""
    if (wanted := os.getenv(DEVICE_VARIABLE, "")) not in ("", "cpu", "cuda"):
        raise UserError(f"{DEVICE_VARIABLE} takes cpu or cuda, not {wanted!r}")
    return wanted


def pick_device() -> torch.device:
    """The GPU if one works. If one was demanded and none does, this says why."""
    if wanted_device() == "cpu":
        return torch.device("cpu")
    if not (fault := _gpu_fault()):
        return torch.device("cuda", torch.cuda.current_device())
    if wanted_device() == "cuda":
        raise UserError(
            f"a GPU was asked for, but none can be used: {fault}. With {DEVICE_VARIABLE}=cpu, it runs on the CPU"
        )
    if Path("/dev/nvidiactl").exists() and os.getenv("CUDA_VISIBLE_DEVICES") not in ("", "-1"):
        _warn_once(f"running on the CPU, because this machine's GPU cannot be used: {fault}")
    return torch.device("cpu")


@cache
def _gpu_fault() -> str:
    if not torch.backends.cuda.is_built():
        return f"torch {torch.__version__} is built for the CPU alone"
    with warnings.catch_warnings(record=True) as caught:  # torch tells of an old driver only in a warning
        warnings.simplefilter("always")
        if not torch.cuda.is_available():
            return str(caught[0].message).splitlines()[0] if caught else "the driver shows no GPU"
        try:
            torch.ones(1, device="cuda").item()  # a card that is too old is "available", but has no kernels
        except RuntimeError as error:
            return f"torch {torch.__version__} cannot run on it ({str(error).splitlines()[0]})"
    return ""


@cache
def _warn_once(message: str) -> None:
    logging.getLogger(__name__).warning(message)


def device_name(device: torch.device) -> str:
    """Such as `cuda (NVIDIA H100)`, for logs and provenance."""
    if device.type == "cuda":
        return f"cuda ({torch.cuda.get_device_name(device)})"
    names = (line.partition(":")[2].strip() for line in _CPU_INFO.splitlines() if line.startswith("model name"))
    return f"cpu ({next(names, platform.machine())})"


def batch_memory(device: torch.device) -> float:
    """The bytes that one batch may fill: on a GPU, little enough for the jobs that share it."""
    if device.type != "cuda":
        return 2e9
    return torch.cuda.get_device_properties(device).total_memory / (JOBS_PER_GPU + 1)


def has_bf16(device: torch.device) -> bool:
    """Whether it has instructions for it. Emulated, bf16 is slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return not CPU_FEATURES.isdisjoint({"avx512_bf16", "amx_bf16"})


def fast_precision(device: torch.device) -> torch.dtype:
    return torch.bfloat16 if has_bf16(device) else torch.float32


def has_flash_attention(device: torch.device) -> bool:
    """Not every build has the kernel, and it needs Ampere or later."""
    is_built = device.type == "cuda" and torch.backends.cuda.is_flash_attention_available()
    return is_built and torch.cuda.get_device_capability(device) >= (8, 0)


def pick_precision(wanted: str, device: torch.device, gains: bool) -> str:
    """`auto` is bf16 where the device has it and the network `gains` from it, and otherwise fp32."""
    if wanted == "auto":
        return "bf16" if gains and has_bf16(device) else "fp32"
    if wanted == "bf16" and not has_bf16(device):
        _warn_once(f"{device_name(device)} has no bf16 instructions, so bf16 is slow on it")
    return wanted


def mixed_precision(device: torch.device, precision: str) -> torch.autocast:
    return torch.autocast("cuda" if device.type == "cuda" else "cpu", torch.bfloat16, enabled=precision == "bf16")


def to_device(values: NDArray[np.generic], device: torch.device) -> torch.Tensor:
    """A copy from pinned memory only joins the GPU's queue, so the host gets on with the next batch."""
    tensor = torch.from_numpy(values)
    return (tensor.pin_memory() if device.type == "cuda" else tensor).to(device, non_blocking=True)
