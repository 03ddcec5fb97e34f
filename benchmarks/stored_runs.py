"""Training runs for the benchmarks. Their figures are kept, so that none is trained twice."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.hidden_facts import hidden_facts
from benchmarks.verdicts import read_human_verdicts, statement
from modeling.arrays import Array, text_hash
from modeling.atomic import write_atomically
from modeling.config import RunConfig
from modeling.corpus import NA, Corpus
from modeling.corpus.importing import read_corpus
from modeling.metrics import evaluate
from modeling.predictions import Decision, Predictions
from modeling.ranking import Ranking
from modeling.training.events import Event
from modeling.training.run import train

Figures = dict[str, Any]


@dataclass(frozen=True)
class Source:
    folder: Path  # with train.txt and test.txt
    copy: str = "original"  # or "hidden" or "shifted": see `hidden_facts`


def figures_of(source: Source, config: RunConfig, results: Path) -> Figures:
    key = text_hash(json.dumps(config.record(), sort_keys=True))
    path = results / f"{source.folder.name}-{source.copy}-{config.method}-{key:016x}.json"
    if not path.exists():
        write_atomically(path, json.dumps(_measure(source, config, results)).encode())
    figures: Figures = json.loads(path.read_text())
    return figures


@cache
def _corpus(source: Source) -> Corpus:
    folder = source.folder
    if source.copy != "original":
        with TemporaryDirectory() as scratch:
            return hidden_facts(folder, Path(scratch), shifted=source.copy == "shifted")
    descriptions = next(folder.glob("descriptions.*"), None)
    train_file, test_file = folder / "train.txt", folder / "test.txt"
    return read_corpus(train=train_file, test=test_file, descriptions=descriptions).corpus


def _measure(source: Source, config: RunConfig, cache: Path) -> Figures:
    corpus = _corpus(source)
    events: list[Event] = []
    with TemporaryDirectory() as folder:
        predictions = train(corpus, config, Path(folder), cache=cache, report=events.append)
    ranking = Ranking.from_scores(corpus.test, corpus.relations, predictions.scores)
    last_epoch = [event for event in events if event["event"] == "epoch"][-1]
    figures = {"config": config.record(), **last_epoch["diagnostics"]}
    figures |= {name: scores["auc"] for name, scores in evaluate(corpus, ranking).items()}
    return figures | judged_selection(source.folder, corpus, predictions)


def judged_selection(folder: Path, corpus: Corpus, predictions: Predictions) -> Figures:
    """Empty unless the run selects and the corpus's folder has people's verdicts."""
    verdicts = folder / "human_verdicts.tsv"
    if predictions.decisions is None or not verdicts.exists():
        return {}
    return _selector_figures(predictions.decisions, *_judged_sentences(verdicts, corpus))


def _selector_figures(
    decisions: Array, sentences: Array, relations: Array, right: Array
) -> Figures:
    """Fallbacks count as selected. Nothing is selected for a relation that training lacks."""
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


def _judged_sentences(path: Path, corpus: Corpus) -> tuple[Array, Array, Array]:
    """The test sentences that people judged, their distant labels and the verdicts."""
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
    return sentences[judged], relations[judged], right[judged]
