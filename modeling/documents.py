"""Classifying whole documents with the extractors' training strategies: docs/predicting.md."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from modeling.config import RunConfig
from modeling.config.transformer import with_local_model
from modeling.corpus import Corpus
from modeling.corpus.importing import assemble
from modeling.corpus.records import Entity, Record
from modeling.corpus.rows import MAX_SENTENCE_LENGTH, Inventory, Rows
from modeling.errors import InputError
from modeling.textfiles import printable
from modeling.training import run
from modeling.training.events import Report

_MARKS = "< > "  # They stand in for the entities, so a long document is cut to its beginning.


def classify(
    method: str,
    *,
    train: Iterable[tuple[str, str]],
    test: Sequence[str],
    unlabeled: Iterable[str] = (),
    encoder: str = "lstm",
    seed: int = 0,
    settings: Mapping[str, object] | None = None,
    device: str = "auto",
    cache: Path | None = None,
    report: Report = lambda event: None,
) -> list[str]:
    """Learn from (text, class) pairs, and give each test text its class.

    Word vectors are kept in `cache`, for further calls on the same texts.
    """
    labeled = list(train)
    classes = sorted({label for _, label in labeled})
    if len(classes) < 2:
        raise InputError("The training documents must have at least two classes.")
    config = RunConfig.build(method, encoder, seed, with_local_model(settings or {}))
    if "borrowed_share" in config.values():  # No class is doubtful, as NA is.
        config = RunConfig.build(method, encoder, seed, config.values() | {"borrowed_share": 0})
    if not test:
        return []

    numbers = {label: str(number) for number, label in enumerate(classes)}
    corpus = _corpus(
        train=[(text, numbers[label]) for text, label in labeled],
        test=[(text, "0") for text in test],
        unlabeled=[(text, "0") for text in unlabeled],
    )
    with TemporaryDirectory() as folder:
        predictions = run.train(
            corpus, config, Path(folder), device=device, cache=cache, report=report
        )
    by_column = [classes[0], *(classes[int(name)] for name in corpus.relations[1:])]
    return [by_column[column] for column in predictions.scores.argmax(axis=1)]


def _corpus(**splits: list[tuple[str, str]]) -> Corpus:
    """Each document is a bag of one sentence, in the order given. Class 0 takes NA's place."""
    inventory = Inventory()
    rows = {name: Rows(inventory, labelled=name != "unlabeled") for name in splits}
    for name, documents in splits.items():
        for number, (text, label) in enumerate(documents):
            head, tail = Entity(f"{name}{number:012}", "<", (0, 1)), Entity(">", ">", (2, 3))
            marked = (_MARKS + printable(text))[:MAX_SENTENCE_LENGTH]
            rows[name].add(Record(marked, head, tail, (label,)))
    return assemble(rows, na="0").corpus
