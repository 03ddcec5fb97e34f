"""Moving false positives to NA before the epochs, for the methods that do."""

import copy
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch

from modeling.arrays import Array, bounded_slices, offsets_of, owners_and_places
from modeling.caveats import caveat
from modeling.config import RunConfig
from modeling.config.denoising import CleaningSettings
from modeling.corpus import NA
from modeling.methods.cleaner import MOST_STUDIED, NEGATIVES_PER_POSITIVE, Cleaner
from modeling.methods.sentence_level import SentenceClassifier
from modeling.training.batches import Bags
from modeling.training.data import TrainingData
from modeling.training.events import Reporter
from modeling.training.loop import Trainer
from modeling.training.sentences import cut_lengths

_MIN_SENTENCES = 30
_SENTENCES_FOR_COMPONENTS = 4096
_MIN_VARIANCE = 1e-6


def work_of_cleaning(config: RunConfig, epoch_work: float) -> float:
    """For the progress bar: the pre-training, and about one epoch more for the search."""
    settings = config.method_settings
    if isinstance(settings, CleaningSettings):
        return (settings.pretraining_epochs + 1) * epoch_work
    return 0


def clean(
    cleaner: Cleaner, data: TrainingData, config: RunConfig, reporter: Reporter, epoch_work: float
) -> TrainingData:
    """The data with the cleaner's verdicts. The seed decides them, so no checkpoint holds them."""
    bags, settings = data.labeled, cleaner.settings
    labels = np.repeat(bags.labels, np.diff(bags.offsets))
    relations = _frequent_relations(labels, settings.cleaned_relations)
    if not relations:
        needed = f"{_MIN_SENTENCES} sentences of NA, and as many of some relation"
        reporter.note(caveat(f"Nothing was cleaned: that takes {needed}."))
        reporter.advance("Cleaning", work_of_cleaning(config, epoch_work))
        return data

    scratch = SentenceClassifier(settings, copy.deepcopy(cleaner.encoder), cleaner.relations)
    trainer = Trainer(scratch.to(cleaner.device), data, config)
    for epoch in range(1, settings.pretraining_epochs + 1):
        trainer.run_epoch(epoch, lambda share: reporter.advance("Pre-training", share * epoch_work))

    rng = np.random.default_rng([config.seed, 0])  # The epochs' streams count from 1.
    order = rng.permutation(len(labels))
    frozen = _Frozen(trainer, bags.sentences[order], settings.cleaner_size)
    pool = order[labels[order] == NA][: NEGATIVES_PER_POSITIVE * MOST_STUDIED]
    negatives = frozen.vectors(bags.sentences[pool])
    rejected = np.zeros(len(labels), dtype=bool)
    for relation in relations:
        rows = order[labels[order] == relation]
        own_negatives = rng.permutation(negatives)[: NEGATIVES_PER_POSITIVE * len(rows)]
        rejected[rows] = cleaner.reject(frozen.vectors(bags.sentences[rows]), own_negatives, rng)
        reporter.advance("Cleaning", epoch_work / len(relations))

    moved = np.logical_and.reduceat(rejected, bags.offsets[:-1])
    reporter.note(
        f"Cleaning rejected {rejected.sum():,} of the {np.isin(labels, relations).sum():,} "
        f"sentences of the commonest relations ({len(relations)}). Bags with no other sentence "
        f"lost their label: {moved.sum():,}, with {np.diff(bags.offsets)[moved].sum():,} sentences."
    )
    return replace(data, labeled=moved_to_na(bags, moved))


def moved_to_na(bags: Bags, moved: Array) -> Bags:
    """A pair that loses every label becomes one NA bag. One that keeps a fact gets none."""
    owners = owners_and_places(np.diff(bags.offsets))[0]
    labels = np.where(moved, NA, bags.labels)
    kept = ~(moved & np.isin(bags.pairs, bags.pairs[labels != NA]))
    rows = np.stack([bags.pairs[owners], labels[owners], bags.sentences], axis=1)[kept[owners]]
    rows = np.unique(rows, axis=0)
    keys, sizes = np.unique(rows[:, :2], axis=0, return_counts=True)
    return Bags(bags.split, rows[:, 2], offsets_of(sizes), *keys.T.copy())


def _frequent_relations(labels: Array, most: int) -> list[int]:
    counts = np.bincount(labels)
    frequent = [int(r) for r in np.argsort(-counts, kind="stable") if counts[r] >= _MIN_SENTENCES]
    return [r for r in frequent if r != NA][:most] if NA in frequent else []


class _Frozen:
    """A trained encoder's leading principal components: few enough not to memorise wrong labels."""

    def __init__(self, trainer: Trainer, shuffled: Array, size: int) -> None:
        self.encoder = trainer.extractor.encoder.eval()
        self.store = trainer.labeled.store
        self.lengths = cut_lengths(self.store.split, self.store.max_tokens)
        self.budget = trainer.extractor.settings.batch_tokens

        sample = np.concatenate(list(self._encode(shuffled[:_SENTENCES_FOR_COMPONENTS])))
        self.mean = sample.mean(axis=0)
        variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(sample.T)))
        self.whitening = axes[:, -size:] / np.sqrt(variances[-size:].clip(min=_MIN_VARIANCE))

    def vectors(self, sentences: Array) -> Array:
        """[sentences, size + 1], with a last column of ones."""
        pieces = [(piece - self.mean) @ self.whitening for piece in self._encode(sentences)]
        return np.column_stack([np.concatenate(pieces), np.ones(len(sentences))])

    @torch.no_grad()
    def _encode(self, sentences: Array) -> Iterator[Array]:
        for part in bounded_slices(self.lengths[sentences], self.budget, len(sentences)):
            yield self.encoder(self.store.pack(sentences[part])).cpu().numpy()
