"""A quicker sort for the row numbers of sparse gradients."""

import torch
from torch import Tensor


def sort_rows(values: Tensor) -> tuple[Tensor, Tensor]:
    """As a stable `torch.sort`, for small whole numbers: each shares an integer with its column."""
    bits = values.shape[-1].bit_length()
    keys = values << bits
    keys |= torch.arange(values.shape[-1], dtype=values.dtype, device=values.device)
    if keys.is_cpu:
        keys.numpy().sort()  # NumPy sorts in vector registers, and torch does not.
    else:
        keys = keys.sort().values
    return keys >> bits, keys & (1 << bits) - 1
