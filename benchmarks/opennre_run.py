"""One epoch of OpenNRE's PCNN+ATT and one evaluation, in the process that `training` starts."""

import json
import multiprocessing
import sys
import time
from pathlib import Path

import numpy as np
import opennre

from benchmarks.generated import WORDS
from benchmarks.shaped import RELATION_NAMES
from modeling.config.settings import ConvolutionSettings, MethodSettings


def main(folder: Path) -> None:
    vars(np).update(int=int, float=float)  # Aliases that NumPy has dropped and OpenNRE uses.
    # What it was written for. Otherwise each of its eight loaders imports torch anew, each epoch.
    multiprocessing.set_start_method("fork")
    sizes, settings = ConvolutionSettings(), MethodSettings()
    encoder = opennre.encoder.PCNNEncoder(
        token2id={f"w{number}": number for number in range(WORDS)},
        max_length=sizes.max_tokens,
        hidden_size=sizes.filters,
        word_size=sizes.word_size,
        position_size=sizes.position_size,
        kernel_size=sizes.filter_width,
    )
    relations = {name: number for number, name in enumerate(RELATION_NAMES)}
    framework = opennre.framework.BagRE(
        opennre.model.BagAttention(encoder, len(relations), relations),
        *(folder / f"{name}.txt" for name in ("train", "dev", "test")),
        ckpt=folder / "opennre.pth",
        batch_size=settings.batch_size,
        max_epoch=1,
        lr=settings.learning_rate,
        weight_decay=settings.weight_decay,
        opt="adam",
    )
    started = time.perf_counter()
    framework.train_model()
    trained = time.perf_counter()
    auc = framework.eval_model(framework.test_loader)["auc"]
    testing = time.perf_counter() - trained
    print(json.dumps({"epoch": trained - started, "testing": testing, "auc": auc}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
