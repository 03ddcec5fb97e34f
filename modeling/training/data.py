"""Which pairs are trained on, which serve as unlabeled, and which choose the epoch."""

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Array
from modeling.config import RunConfig
from modeling.config.settings import SemiSupervisedSettings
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
    dev, pairs = _development(corpus, reporter)
    unlabeled: list[Bags] = []
    if isinstance(config.method_settings, SemiSupervisedSettings):
        hidden = _hidden_pairs(corpus, pairs, config.method_settings, config.seed, reporter)
        pairs = pairs & ~hidden
        unlabeled = [
            Bags.unlabeled(corpus.train, hidden),
            Bags.unlabeled(corpus.unlabeled, np.ones(corpus.unlabeled.pair_count, dtype=bool)),
        ]

    labeled = Bags.labeled(corpus.train, pairs)
    positives = np.count_nonzero(labeled.labels != NA)
    if not positives:
        raise TrainingError("There is nothing to learn: no training bag has a relation but NA.")
    reporter.log(f"Training on {len(labeled):,} labelled bags, {positives:,} of them positive.")
    return TrainingData(labeled, [bags for bags in unlabeled if len(bags)], dev)


def _development(corpus: Corpus, reporter: Reporter) -> tuple[Split | None, Array]:
    """The development split, if there is a usable one, and the mask of pairs left for training."""
    train = corpus.train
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


def _hidden_pairs(
    corpus: Corpus, pairs: Array, settings: SemiSupervisedSettings, seed: int, reporter: Reporter
) -> Array:
    """The mask of training pairs whose NA label is withheld."""
    train = corpus.train
    hidden: Array = train.suspect & pairs
    reporter.note(_describe_filter(train, pairs))
    sources = {
        "caught by the description filter": int(hidden.sum()),
        "from the unlabeled file": corpus.unlabeled.pair_count,
    }
    if sum(sources.values()) < settings.min_unlabeled:
        negatives = np.flatnonzero(pairs & ~train.positive & ~hidden)
        count = int(settings.borrowed_share * len(negatives))
        hidden[np.random.default_rng(seed).choice(negatives, count, replace=False)] = True
        reason = f"as there were fewer than {settings.min_unlabeled:,} otherwise"
        sources[f"drawn at random from the NA bags, {reason}"] = count

    found = "; ".join(f"{count:,} {source}" for source, count in sources.items() if count)
    reporter.note(f"Unlabeled bags: {found or 'none, so training was plainly supervised'}.")
    return hidden


def _describe_filter(train: Split, pairs: Array) -> str:
    if not train.described[pairs].any():
        return "The description filter was not applied: no training entity has a description."
    positive, negative = train.positive & pairs, ~train.positive & pairs
    return (
        f"Descriptions cover {train.described[pairs].mean():.1%} of the training pairs. They link "
        f"{train.linked[negative].sum():,} of {negative.sum():,} NA pairs, and "
        f"{train.linked[positive].sum() / max(positive.sum(), 1):.1%} of the positive pairs."
    )
