"""What a partly judged list says about its share of right items."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist
from typing import Self

Interval = tuple[float, float]


@dataclass(frozen=True)
class Tally:
    """Items known to be right, known to be wrong, and not yet settled."""

    right: int = 0
    wrong: int = 0
    pending: int = 0

    @classmethod
    def of(cls, verdicts: Iterable[bool | None]) -> Self:
        listed = list(verdicts)
        return cls(listed.count(True), listed.count(False), listed.count(None))

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            self.right + other.right, self.wrong + other.wrong, self.pending + other.pending
        )

    @property
    def settled(self) -> int:
        return self.right + self.wrong

    @property
    def size(self) -> int:
        return self.settled + self.pending

    @property
    def share(self) -> float | None:
        """Known only once every item is settled."""
        return self.right / self.size if self.size and not self.pending else None

    @property
    def bounds(self) -> Interval | None:
        """The share if the pending items are all wrong, and if they are all right."""
        if not self.size:
            return None
        return self.right / self.size, (self.right + self.pending) / self.size


def recall_bounds(kept: Tally, dropped: Tally) -> Interval | None:
    """Hard bounds on the share of the right items that were kept."""
    least, most_missed = kept.right, dropped.right + dropped.pending
    most, least_missed = kept.right + kept.pending, dropped.right
    if not most + most_missed:
        return None
    return (
        least / (least + most_missed) if most_missed else 1.0,
        most / (most + least_missed) if most else 0.0,
    )


def wilson_interval(right: int, size: int, confidence: float = 0.95) -> Interval:
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = (right + z * z / 2) / (size + z * z)
    half_width = z * sqrt(right * (size - right) / size + z * z / 4) / (size + z * z)
    return max(0.0, centre - half_width), min(1.0, centre + half_width)
