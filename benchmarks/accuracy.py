"""Held-out PR-AUC of each method on its defaults, and how right the PU selector is.

Each folder in DATA_FOLDER that has a train.txt and a test.txt is a corpus. One that also has a
human_verdicts.tsv (head, tail, relation, sentence, verdict) gets the selector's figures.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from benchmarks.verdicts import read_human_verdicts, statement
from modeling.arrays import Array
from modeling.config import DEFAULT_ENCODER, ENCODERS, METHODS, RunConfig
from modeling.corpus import NA, Corpus
from modeling.corpus.importing import read_corpus
from modeling.errors import InputError
from modeling.metrics import evaluate
from modeling.predictions import Decision
from modeling.ranking import Ranking
from modeling.training.run import train


class Verdicts(NamedTuple):
    """People's verdicts on the distantly labelled test sentences, one to a row."""

    sentences: Array
    relations: Array
    right: Array


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--encoder", choices=ENCODERS, default=DEFAULT_ENCODER)
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()

    overrides = dict(item.partition("=")[::2] for item in arguments.set)
    try:
        experiments = [
            [
                RunConfig.build(method, arguments.encoder, seed, overrides)
                for seed in arguments.seeds
            ]
            for method in arguments.methods
        ]
    except InputError as error:
        parser.error(str(error))
    folders = sorted(path.parent for path in arguments.data.glob("*/train.txt"))
    if not folders:
        parser.error(f"No folder in {arguments.data} has a train.txt.")

    for folder in folders:
        corpus = read_corpus(train=folder / "train.txt", test=folder / "test.txt").corpus
        path = folder / "human_verdicts.tsv"
        verdicts = read_verdicts(path, corpus) if path.exists() else None
        print(f"{folder.name} (the first run also trains the word vectors)")
        if verdicts:
            print(f"  {len(verdicts.right):,} judged sentences, {verdicts.right.mean():.1%} right")
        with TemporaryDirectory() as scratch:
            for configs in experiments:
                measure(corpus, configs, verdicts, Path(scratch))


def measure(
    corpus: Corpus, configs: list[RunConfig], verdicts: Verdicts | None, scratch: Path
) -> None:
    """Print the figures of each seed, then their means."""
    rows = []
    for config in configs:
        started = time.monotonic()
        predictions = train(corpus, config, scratch, cache=scratch)
        seconds = time.monotonic() - started
        ranking = Ranking.from_scores(corpus.test, corpus.relations, predictions.scores)
        figures = {"AUC": evaluate(corpus, ranking)["full"]["auc"]}
        if verdicts and predictions.decisions is not None:
            figures |= selector_figures(predictions.decisions, verdicts)
        rows.append(figures)
        print(
            f"  {config.method:4} seed {config.seed}  {_line(figures)}  {seconds:.0f} s", flush=True
        )
    means = {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}
    print(f"  {configs[0].method:4} mean    {_line(means)}", flush=True)


def selector_figures(decisions: Array, verdicts: Verdicts) -> dict[str, float]:
    """Fallbacks count as selected. Nothing is selected for a relation that training lacks."""
    sentences, relations, right = verdicts
    trained = relations < decisions.shape[1]
    selected = np.zeros(len(right), dtype=bool)
    selected[trained] = decisions[sentences[trained], relations[trained]] != Decision.UNLABELED
    # A random selection of as many sentences in each relation is right at that relation's rate.
    rates = np.bincount(relations, weights=right) / np.bincount(relations).clip(min=1)
    return {
        "right among selected": right[selected].mean(),
        "at random": rates[relations[selected]].mean(),
        "right ones kept": selected[right].mean(),
    }


def read_verdicts(path: Path, corpus: Corpus) -> Verdicts:
    answers = read_human_verdicts(path)
    test = corpus.test
    sentences, relations = test.labels[test.labels[:, 1] != NA].T
    keys = [
        statement(*corpus.test_pair_ids(pair), corpus.relations[relation], test.texts[sentence])
        for pair, relation, sentence in zip(
            test.pairs_of(sentences), relations, sentences, strict=True
        )
    ]
    judged = np.array([key in answers for key in keys])
    right = np.array([answers.get(key, False) for key in keys])
    return Verdicts(sentences[judged], relations[judged], right[judged])


def _line(figures: dict[str, float]) -> str:
    return "  ".join(f"{name} {value:.4f}" for name, value in figures.items())


if __name__ == "__main__":
    main()
