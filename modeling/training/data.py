"""Which pairs are trained on, which serve as unlabeled, and which choose the epoch."""

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Array
from modeling.caveats import caveat
from modeling.config import METHODS, RunConfig
from modeling.config.settings import FOLDS, SemiSupervisedSettings
from modeling.corpus import NA, Corpus, Split
from modeling.corpus.split import MIN_DEV_FACTS
from modeling.training.batches import Bags
from modeling.training.events import Reporter, TrainingError


@dataclass(frozen=True)
class TrainingData:
    labeled: Bags
    unlabeled: list[Bags]  # none of them empty
    dev: Split | None


def divide(corpus: Corpus, config: RunConfig, reporter: Reporter) -> TrainingData:
    """Give every pair outside the test split its part in the run."""
    settings, train = config.method_settings, corpus.train
    dev, pairs = development_split(corpus, settings.fold, reporter)
    withheld = _withheld_pairs(train, pairs, config, reporter)
    unlabeled: list[Bags] = []
    if isinstance(settings, SemiSupervisedSettings):
        borrowed = _borrowed_pairs(corpus, pairs, withheld, settings, config.seed)
        if _listed(borrowed):
            reporter.note(caveat("For lack of unlabeled bags, random NA bags lost their labels."))
        withheld |= borrowed
        whole_file = np.ones(corpus.unlabeled.pair_count, dtype=bool)
        found = _listed(withheld | {"from the unlabeled file": whole_file})
        reporter.note(f"Unlabeled bags: {found or 'none, so training was plainly supervised'}.")
        unlabeled = [
            Bags.unlabeled(train, _union(withheld)),
            Bags.unlabeled(corpus.unlabeled, whole_file),
        ]
    elif found := _listed(withheld):
        reporter.note(f"Training pairs left out: {found}.")

    labeled = Bags.labeled(train, pairs & ~_union(withheld))
    if METHODS[config.method].whole_pairs:
        labeled = labeled.whole_pairs()
    positives = np.count_nonzero(labeled.labels != NA)
    if not positives:
        raise TrainingError("There is nothing to learn: no training bag has a relation but NA.")
    reporter.log(f"Training on {len(labeled):,} labelled bags, {positives:,} of them positive.")
    return TrainingData(labeled, [bags for bags in unlabeled if len(bags)], dev)


def development_split(corpus: Corpus, fold: int, reporter: Reporter) -> tuple[Split | None, Array]:
    """The development split, if there is a usable one, and the mask of pairs left for training."""
    train = corpus.train
    if fold:
        return _fold(train, fold, reporter)
    everything = np.ones(train.pair_count, dtype=bool)
    if np.count_nonzero(corpus.dev.facts[:, 1] < corpus.trained_relations) >= MIN_DEV_FACTS:
        return corpus.dev, everything
    if corpus.dev.pair_count:
        reporter.note(
            f"The development file was not used: it has fewer than {MIN_DEV_FACTS} facts of "
            "relations that training knows."
        )

    drawn = train.pair_hashes % 10 == 0
    dev = train.take(np.flatnonzero(drawn))
    if not MIN_DEV_FACTS <= len(dev.facts) <= len(train.facts) / 2:
        return None, everything
    reporter.note(
        f"A tenth of the training pairs ({dev.pair_count:,}, with {len(dev.facts):,} facts) "
        "served as the development split."
    )
    return dev, ~drawn


def _fold(train: Split, fold: int, reporter: Reporter) -> tuple[Split, Array]:
    drawn = train.pair_hashes % FOLDS == fold - 1
    dev = train.take(np.flatnonzero(drawn))
    if len(dev.facts) < MIN_DEV_FACTS:
        raise TrainingError(
            f"The corpus is too small for cross-validation: fold {fold} has fewer than "
            f"{MIN_DEV_FACTS} facts."
        )
    reporter.note(
        f"Fold {fold} of {FOLDS} of the training pairs ({dev.pair_count:,}, with "
        f"{len(dev.facts):,} facts) served as the development split."
    )
    return dev, ~drawn


def _withheld_pairs(
    train: Split, pairs: Array, config: RunConfig, reporter: Reporter
) -> dict[str, Array]:
    """Disjoint masks of the training pairs that lose their labels, by reason."""
    settings = config.method_settings
    suspect = train.suspect & pairs & settings.filtered
    if settings.filtered:
        reporter.note(_describe_filter(train, pairs))
    # One order for each seed, so a smaller share is part of a larger one, whatever the method.
    order = np.random.default_rng(config.seed).permutation(np.flatnonzero(pairs))
    beyond = np.zeros_like(pairs)
    beyond[order[round(settings.label_share * len(order)) :]] = True
    return {"caught by the description filter": suspect, "beyond label_share": beyond & ~suspect}


def _borrowed_pairs(
    corpus: Corpus,
    pairs: Array,
    withheld: dict[str, Array],
    settings: SemiSupervisedSettings,
    seed: int,
) -> dict[str, Array]:
    """Likewise for the NA pairs that make up for a lack of unlabeled ones."""
    unlabeled = _union(withheld)
    if unlabeled.sum() + corpus.unlabeled.pair_count >= settings.min_unlabeled:
        return {}
    negatives = np.flatnonzero(pairs & ~corpus.train.positive & ~unlabeled)
    count = int(settings.borrowed_share * len(negatives))
    borrowed = np.zeros_like(pairs)
    borrowed[np.random.default_rng(seed).choice(negatives, count, replace=False)] = True
    reason = f"as there were fewer than {settings.min_unlabeled:,} otherwise"
    return {f"drawn at random from the NA bags, {reason}": borrowed}


def _union(masks: dict[str, Array]) -> Array:
    union: Array = np.logical_or.reduce(list(masks.values()))
    return union


def _listed(masks: dict[str, Array]) -> str:
    return "; ".join(f"{mask.sum():,} {reason}" for reason, mask in masks.items() if mask.any())


def _describe_filter(train: Split, pairs: Array) -> str:
    if not train.described[pairs].any():
        return "The description filter was not applied: no training entity has a description."
    positive, negative = train.positive & pairs, ~train.positive & pairs
    return (
        f"Descriptions cover {train.described[pairs].mean():.1%} of the training pairs. They link "
        f"{train.linked[negative].sum():,} of {negative.sum():,} NA pairs, and "
        f"{train.linked[positive].sum() / max(positive.sum(), 1):.1%} of the positive pairs."
    )
