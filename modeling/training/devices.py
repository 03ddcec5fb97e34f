"""Choosing the device and its precision, and recognising when it is full."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from modeling.training.events import TrainingError


def choose_device(name: str) -> torch.device:
    """`auto` is CUDA where there is one, and the CPU otherwise."""
    gpus = torch.cuda.device_count()
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    usable = ["cpu", *(["cuda"] if gpus else []), *(f"cuda:{index}" for index in range(gpus))]
    if name not in usable:
        raise TrainingError(
            f"The device {name!r} cannot be used here. Choose from: auto, {', '.join(usable)}."
        )
    return torch.device(name)


@contextmanager
def explaining_lack_of_memory(advice: str = "Lower batch_tokens or batch_size.") -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # torch's CPU allocator raises a plain RuntimeError.
        on_cpu = "DefaultCPUAllocator" in str(error)
        if not (on_cpu or isinstance(error, MemoryError | torch.OutOfMemoryError)):
            raise
        raise TrainingError(f"Out of memory. {advice}") from error


@contextmanager
def in_full_precision() -> Iterator[None]:
    """cuDNN may round to TF32 at one length and not another. No score may depend on its batch."""
    convolutions = torch.backends.cudnn.conv  # type: ignore[attr-defined]
    usual, convolutions.fp32_precision = convolutions.fp32_precision, "ieee"
    try:
        yield
    finally:
        convolutions.fp32_precision = usual
