"""Prints what a device's name stands for on this host, or why it cannot be used."""

import sys

import torch

from modeling.training.devices import choose_device
from modeling.training.events import TrainingError


def main() -> int:
    try:
        device = choose_device(sys.argv[1])
    except TrainingError as error:
        print(error)
        return 1
    if device.type == "cuda":
        card = torch.cuda.get_device_properties(device)
        print(f"{device}: {card.name}, {card.total_memory / 2**30:.0f} GB")
    else:
        print(device)
    return 0


if __name__ == "__main__":
    sys.exit(main())
