"""One run, from a corpus to a saved model and its predictions for the test split."""

import math
import time
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from modeling.config import METHODS, RunConfig
from modeling.corpus import Corpus
from modeling.corpus.split import MIN_DEV_FACTS
from modeling.methods.cleaner import Cleaner
from modeling.metrics import split_auc
from modeling.predictions import Predictions
from modeling.training.checkpoints import Checkpoint, History
from modeling.training.cleaning import clean, work_of_cleaning
from modeling.training.data import TrainingData, divide
from modeling.training.devices import choose_device, explaining_lack_of_memory
from modeling.training.events import Event, Report, Reporter
from modeling.training.loop import Trainer
from modeling.training.model import Model
from modeling.training.prediction import predict
from modeling.training.pretrained import Pretrained
from modeling.training.sentences import cut_lengths
from modeling.training.vocabulary import Subwords, WordSource, word_source

# Rough costs on a CPU, against supervised training on one token. They only shape the progress bar.
_WORK_PER_BAG = 20
_WORK_PER_PREDICTED_TOKEN = 0.4
_WORK_PER_SKIP_GRAM_TOKEN = 0.3


@explaining_lack_of_memory()
def train(
    corpus: Corpus,
    config: RunConfig,
    folder: Path,
    *,
    device: str = "auto",
    cache: Path | None = None,
    checkpoints: Path | None = None,
    report: Report = lambda event: None,
) -> Predictions:
    """Train, save the best epoch's model in `folder`, and score the test split with it.

    Word vectors are kept in `cache`. A run resumes from what it finds in `checkpoints`.
    Raises TrainingError for a failure that the user can mend.
    """
    reporter = Reporter(report)
    chosen_device = choose_device(device)
    reporter.log(f"Training {config.method} with {config.encoder} on {chosen_device}.")
    torch.manual_seed(config.seed)  # A pretrained model may lack some weights.
    source = word_source(corpus, config.encoder_settings, cache)
    if isinstance(source, Pretrained | Subwords):
        corpus = source.corpus
        reporter.note(source.description)
    data = divide(corpus, config, reporter)

    epoch_work = _work_of_epochs(data, config)
    reporter.expect(
        source.tokens_to_train * _WORK_PER_SKIP_GRAM_TOKEN
        + work_of_cleaning(config, epoch_work[0])
        + sum(epoch_work)
        + len(corpus.test.tokens) * _WORK_PER_PREDICTED_TOKEN
    )
    model = _untrained(source, corpus, config, reporter)
    model.extractor.to(chosen_device)
    if isinstance(model.extractor, Cleaner):
        with reporter.timing("Cleaning"):
            data = clean(model.extractor, data, config, reporter, epoch_work[0])
    trainer = Trainer(model.extractor, data, config)
    if note := model.extractor.consult(corpus, model.words):
        reporter.note(note)

    checkpoint = Checkpoint(checkpoints, trainer, corpus) if checkpoints else None
    _fit(model, trainer, data, checkpoint, reporter)
    model.save(folder)
    with reporter.timing("Predicting"):
        return predict(
            model.extractor,
            corpus.test,
            config,
            lambda tokens: reporter.advance("Predicting", tokens * _WORK_PER_PREDICTED_TOKEN),
        )


def _untrained(source: WordSource, corpus: Corpus, config: RunConfig, reporter: Reporter) -> Model:
    relations = corpus.relations[: corpus.trained_relations]
    if isinstance(source, Subwords):
        return Model.create(config, relations, [], source.backbone)
    with reporter.timing("Getting word vectors"):
        vectors = source.vectors(
            lambda tokens: reporter.advance("Word vectors", tokens * _WORK_PER_SKIP_GRAM_TOKEN)
        )
    words = list(islice(corpus.words, len(vectors) - 1))
    torch.manual_seed(config.seed)
    return Model.create(config, relations, words, torch.from_numpy(vectors))


def _fit(
    model: Model,
    trainer: Trainer,
    data: TrainingData,
    checkpoint: Checkpoint | None,
    reporter: Reporter,
) -> None:
    """Run the epochs that remain, and leave the best one's weights in the model."""
    settings = model.config.method_settings
    work = _work_of_epochs(data, model.config)
    history = checkpoint.restore() if checkpoint else History()
    for event in history.epochs:
        reporter.send(event)
    if done := len(history.epochs):
        reporter.log(f"Resuming after epoch {done}.")
        reporter.advance("Resuming", sum(work[:done]))

    for epoch in range(done + 1, settings.epochs + 1):
        event = _run_epoch(epoch, work[epoch - 1], model, trainer, data, reporter)
        history.epochs.append(event)
        # A warm-up epoch is not yet the method that was asked for.
        if not settings.warming_up(epoch / settings.epochs) and _is_best(event, history):
            history.best_epoch = epoch
            weights = model.extractor.state_dict()
            history.best_weights = {name: w.to("cpu", copy=True) for name, w in weights.items()}
        if checkpoint:
            checkpoint.save(history)
        reporter.send(event)

    model.extractor.load_state_dict(history.best_weights)
    reporter.note(_describe_choice(history))
    reporter.send(history.epochs[history.best_epoch - 1] | {"event": "kept"})


def _run_epoch(
    epoch: int, work: float, model: Model, trainer: Trainer, data: TrainingData, reporter: Reporter
) -> Event:
    started = time.monotonic()
    stage = f"Epoch {epoch} of {model.config.method_settings.epochs}"
    measures = trainer.run_epoch(epoch, lambda share: reporter.advance(stage, share * work))
    auc = None
    if data.dev is not None:
        scores = predict(model.extractor, data.dev, model.config).scores
        auc = split_auc(data.dev, model.relations, scores)
    return {
        "event": "epoch",
        "epoch": epoch,
        "loss": measures.pop("loss"),
        "dev_auc": auc,
        "seconds": round(time.monotonic() - started, 3),
        "diagnostics": measures,
    }


def _is_best(event: Event, history: History) -> bool:
    """Of equals the later epoch wins; so does the last, where there is nothing to compare."""
    if event["dev_auc"] is None or not history.best_epoch:
        return True
    return bool(event["dev_auc"] >= history.epochs[history.best_epoch - 1]["dev_auc"])


def _describe_choice(history: History) -> str:
    auc = history.epochs[history.best_epoch - 1]["dev_auc"]
    if auc is None:
        return (
            "The last epoch was kept: choosing one takes a development split with at least "
            f"{MIN_DEV_FACTS} facts."
        )
    return (
        f"Epoch {history.best_epoch} of {len(history.epochs)} was kept, for its PR-AUC of "
        f"{auc:.3f} on the development split."
    )


def _work_of_epochs(data: TrainingData, config: RunConfig) -> list[float]:
    settings, bags = config.method_settings, data.labeled
    sentences = np.diff(bags.offsets).clip(max=settings.max_bag_size).sum()
    tokens = sentences * cut_lengths(bags.split, config.encoder_settings.max_tokens).mean()
    passes = math.ceil(settings.min_epoch_batches / math.ceil(len(bags) / settings.batch_size))
    supervised = passes * float(tokens + len(bags) * _WORK_PER_BAG)
    own = supervised * METHODS[config.method].step_cost
    return [
        supervised if settings.warming_up(epoch / settings.epochs) else own
        for epoch in range(1, settings.epochs + 1)
    ]
