"""The transformer with batches by length, beside the same model padded to a fixed length."""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import MethodType
from typing import NamedTuple

import numpy as np
import torch

from benchmarks.device import seconds_of
from benchmarks.markdown import print_head, print_row
from modeling.arrays import Array
from modeling.config import RunConfig
from modeling.config.transformer import DEFAULT_MODEL
from modeling.corpus import Corpus
from modeling.corpus.importing import read_corpus
from modeling.encoders.transformer import CPU_CACHE_TOKENS, Transformer
from modeling.methods.creation import create_extractor
from modeling.training.data import divide
from modeling.training.devices import choose_device
from modeling.training.events import Reporter
from modeling.training.loop import Trainer
from modeling.training.prediction import predict
from modeling.training.vocabulary import Subwords


class Case(NamedTuple):
    title: str
    method: str
    settings: dict[str, object]
    padded_to: int  # OpenNRE's BERT examples have 128.


CASES = (
    Case("`att`, defaults", "att", {}, 128),
    Case("`att`, `max_tokens=126`", "att", {"max_tokens": 126}, 128),
    Case("`passage`, defaults", "passage", {}, 256),
)


def padded(width: int, _: Transformer, lengths: Array, on_cpu: bool) -> list[tuple[Array, int]]:
    """In pieces that suit the CPU's cache, as the product's are, so that only padding differs."""
    pieces = -(-len(lengths) * width // CPU_CACHE_TOKENS) if on_cpu else 1
    return [(rows, width) for rows in np.array_split(np.arange(len(lengths)), pieces)]


def measure(corpus: Corpus, case: Case, given: argparse.Namespace) -> Array:
    """[by length or padded, training or predicting]: seconds, for the same bags in turns."""
    device, settings = choose_device(given.device), case.settings | {"model": given.model}
    config = RunConfig.build(case.method, "transformer", 0, settings | {"min_epoch_batches": 1})
    source = Subwords(corpus, config.encoder_settings)  # type: ignore[arg-type]
    corpus = source.corpus
    extractor = create_extractor(config, corpus.trained_relations, source.backbone).to(device)
    encoder, chance = extractor.encoder, np.random.default_rng(0)
    ways = encoder.batches, MethodType(partial(padded, case.padded_to), encoder)
    seconds = np.zeros((given.rounds + 1, 2, 2))
    for turn in seconds:
        train, test = (
            split.take(np.sort(chance.choice(split.pair_count, given.pairs, replace=False)))
            for split in (corpus.train, corpus.test)
        )
        sample = replace(corpus, train=train)
        trainer = Trainer(extractor, divide(sample, config, Reporter(lambda event: None)), config)
        for times, encoder.batches in zip(turn, ways, strict=True):  # type: ignore[assignment]
            times[0] = seconds_of(partial(trainer.run_epoch, 1, lambda share: None), device)
            times[1] = seconds_of(partial(predict, extractor, test, config), device)
    total: Array = seconds[1:].sum(axis=0)  # The first round warms up.
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help="with train.txt and test.txt")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--pairs", type=int, default=32, help="drawn at random for each round")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    torch.manual_seed(0)
    print_head("Corpus", "Run", "Padded to", "Training", "Predicting")
    for folder in given.corpora:
        corpus = read_corpus(train=folder / "train.txt", test=folder / "test.txt").corpus
        for case in CASES:
            ours, theirs = measure(corpus, case, given)
            ratios = (f"{ratio:.1f} ×" for ratio in theirs / ours)
            print_row(f"`{folder.name}`", case.title, str(case.padded_to), *ratios)


if __name__ == "__main__":
    main()
