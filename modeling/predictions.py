"""What a trained extractor says about the test split, and about the training one."""

from dataclasses import dataclass, fields
from enum import IntEnum
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from modeling.arrays import Array, ArrayFolder

FORMAT_VERSION = 1


class Decision(IntEnum):
    """What a selector made of one sentence for one relation."""

    UNLABELED = 0
    SELECTED = 1
    FALLBACK = 2  # Nothing was selected, so the bag's best sentence was kept.


@dataclass(frozen=True)
class Predictions:
    scores: Array  # [test pairs, trained relations] log-probabilities, NA included
    decisions: Array | None = None  # [test sentences, trained relations], if the method selects

    def save(self, path: Path) -> None:
        folder = ArrayFolder(path)
        folder.write({name: array for name, array in vars(self).items() if array is not None})
        folder.write_header("predictions", FORMAT_VERSION, selects=self.decisions is not None)

    @classmethod
    def open(cls, path: Path) -> Self:
        folder = ArrayFolder(path)
        selects = folder.header("predictions", FORMAT_VERSION)["selects"]
        return cls(folder.array("scores"), folder.array("decisions") if selects else None)


@dataclass(frozen=True)
class _OfTraining:
    """Arrays about the training split, in a folder of their own within a run's."""

    folder: ClassVar[str]
    header: ClassVar[str]

    def save(self, path: Path) -> None:
        folder = ArrayFolder(path / self.folder)
        folder.write(vars(self))
        folder.write_header(self.header, FORMAT_VERSION)

    @classmethod
    def open(cls, path: Path) -> Self | None:
        """None for a run that was stored without them."""
        folder = ArrayFolder(path / cls.folder)
        if not folder.path.exists():
            return None
        folder.header(cls.header, FORMAT_VERSION)
        return cls(*(folder.array(each.name) for each in fields(cls)))


@dataclass(frozen=True)
class TrainingScores(_OfTraining):
    """The kept model's scores for its own training pairs, which show what labels it doubts."""

    folder = "training_scores"
    header = "scores"

    log_probabilities: Array  # [training pairs, trained relations], NA included
    development: Array  # [training pairs] It only helped to choose the epoch.

    @classmethod
    def of(cls, log_probabilities: Array, development: Array) -> Self:
        """Half precision ranks doubts well enough, and NYT10 has 15 million scores."""
        finite = log_probabilities.clip(min=np.finfo(np.float16).min)
        return cls(finite.astype(np.float16), development)

    def of_facts(self, facts: Array) -> Array:
        scores: Array = self.log_probabilities[facts[:, 0], facts[:, 1]].astype(np.float32)
        return scores


@dataclass(frozen=True)
class TrainingDecisions(_OfTraining):
    """A selector's decisions on the sentences of the training pairs that have a fact."""

    folder = "training"
    header = "decisions"

    sentences: Array  # sorted indices into the training split
    decisions: Array  # [sentences, trained relations]

    def of_bag(self, bag: range) -> Array:
        """[the bag's sentences, trained relations]"""
        start, stop = np.searchsorted(self.sentences, [bag.start, bag.stop])
        return self.decisions[start:stop]

    def keeps(self, labels: Array) -> Array:
        """Whether each (sentence, relation) is positive. None of the relations is NA."""
        rows = np.searchsorted(self.sentences, labels[:, 0])
        kept: Array = self.decisions[rows, labels[:, 1]] != Decision.UNLABELED
        return kept
