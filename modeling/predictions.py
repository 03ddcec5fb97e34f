"""What a trained extractor says about the test split."""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Self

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
