"""Putting a corpus's arrays on a device."""

import numpy as np
import torch
from torch import Tensor
from torch.utils.dlpack import from_dlpack

from modeling.arrays import Array

CPU = torch.device("cpu")


def upload(array: Array, device: torch.device) -> Tensor:
    """Without asking the device to finish its queued work. On a CPU, without a copy."""
    # Unlike `from_numpy`, this takes the read-only arrays of a stored corpus.
    return from_dlpack(np.ascontiguousarray(array)).to(device, non_blocking=True)
