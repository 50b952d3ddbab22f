"""The precision that the reader runs in."""

import torch


def fast_precision(device: torch.device) -> torch.dtype:
    """Where the hardware has no instructions for bf16, it is slower than fp32."""
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(False) else torch.float32
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
