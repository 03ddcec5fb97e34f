"""Which part of a ranked list can be promised at a precision, from a random sample of verdicts.

A selection holds every item that is confirmed, and the unjudged items down to a cut-off. Its limits
come from a band that holds at all cut-offs at once, so the verdicts may choose the cut-off.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from annotation.stats.band import Counts, band, roughly_most
from annotation.stats.isotonic import Floats, falling_curve
from annotation.stats.sampling import CONFIDENCE, Standing
from annotation.stats.stopping import LOOK_CONFIDENCE

Mask = NDArray[np.bool_]

_RISK_UNDER_STOPPING = (1 - LOOK_CONFIDENCE) / (1 - CONFIDENCE)
_PLANNING_STEP = 1.1
_ROUNDING = 1e-12


class Selection(NamedTuple):
    cutoff: int  # The rank of the last unjudged item, or 0.
    confirmed: int
    unjudged: int
    estimate: float
    low: float
    high: float

    @property
    def size(self) -> int:
        return self.confirmed + self.unjudged


class Calibration:
    """Of a list's items, best first. `stoppable` says that their verdicts may end the judging."""

    def __init__(
        self,
        items: Sequence[Standing],
        scores: ArrayLike,
        confidence: float = CONFIDENCE,
        *,
        stoppable: bool = False,
    ) -> None:
        self.scores = np.asarray(scores, dtype=np.float64)
        self.risk = (1 - confidence) * (_RISK_UNDER_STOPPING if stoppable else 1)
        self.right = np.array([each.right is True for each in items], dtype=bool)
        self.wrong = np.array([each.right is False for each in items], dtype=bool)
        self.sampled = np.array([each.sampled for each in items], dtype=bool)
        self.cohorts = np.array([-1 if each.cohort is None else each.cohort for each in items])
        pending = ~self.right & ~self.wrong
        # The sample speaks for these. Those that it holds itself, or that were inherited and
        # reopened, may be pending because they are hard, and are in no selection.
        self.unjudged = pending & ~self.sampled & (self.cohorts >= 0)
        self.unsettled = pending & ~self.unjudged

    def longest(self, precision: float) -> Selection | None:
        """None if it would hold no unjudged item, unless there is none or none may be wrong."""
        if len(passing := np.flatnonzero(self._promises >= precision - _ROUNDING)):
            return self._down_to(int(passing[-1]) + 1)
        confirmed = int(self.right.sum())
        if confirmed and (precision == 1 or not self.unjudged.any()):
            return Selection(0, confirmed, 0, 1.0, 1.0, 1.0)
        return None

    @property
    def best_promise(self) -> float:
        """The highest precision at which `longest` gives unjudged items, or 0."""
        return float(self._promises.max(initial=0))

    def members(self, selection: Selection) -> Mask:
        return self.right | (self.unjudged & (np.arange(len(self.right)) < selection.cutoff))

    @cached_property
    def probabilities(self) -> Floats | None:
        """From the sample alone while any item is unjudged. A pending item counts as half right."""
        weights = np.ones(len(self.right))
        if self.unjudged.any():
            weights[:] = 0
            for cohort in self._cohorts():
                if (sample := cohort & self.sampled).any():
                    weights[sample] = cohort.sum() / sample.sum()
        if not weights[self.right | self.wrong].any():
            return None
        return falling_curve(self.scores, self.right + self.unsettled / 2, weights)

    def verdicts_wanted(self, precision: float) -> int:
        """Roughly how many more the precision needs, if they are like the sample, or all right."""
        pool = np.isin(self.cohorts, self.cohorts[self.unjudged])
        size, drawn = int(pool.sum()), int((pool & self.sampled).sum())
        chances = 1.0 if self.probabilities is None else self.probabilities
        wrong = np.cumsum(pool * (1 - chances))
        listed = np.cumsum(pool | self.right)
        wanted = drawn
        while (wanted := ceil(wanted * _PLANNING_STEP) + 1) < size:
            share = wanted / size
            missed = roughly_most(share * wrong, share, self.risk)
            if np.any(missed <= (1 - precision) * (listed - share * wrong)):
                return wanted - drawn
        return int(self.unjudged.sum())

    @cached_property
    def _promises(self) -> Floats:
        """For a cut-off at each unjudged item, the least precision of what is selected above it.

        Confirmed items below it do not count, or they would pay for items that are likely wrong.
        """
        listed = np.cumsum(self.right | self.unjudged)
        return np.where(self.unjudged, 1 - self._wrong_limits[1] / listed.clip(min=1), -1)

    @cached_property
    def _wrong_limits(self) -> tuple[Counts, Counts]:
        """The fewest and the most wrong ones among the unjudged items down to each rank."""
        fewest, most = np.zeros((2, len(self.right)), np.int64)
        # The cohorts share the risk by how many items each one's sample has to speak for.
        spoken_for = ~self.sampled & np.isin(self.cohorts, self.cohorts[self.sampled])
        for cohort in self._cohorts():
            sample, unjudged = cohort & self.sampled, np.cumsum(cohort & self.unjudged)
            if not (cohort & spoken_for).any():
                most += unjudged
                continue
            found, suspected = np.cumsum(sample & self.wrong), np.cumsum(sample & ~self.right)
            risk = self.risk * float(cohort[spoken_for].mean())
            limits = band(int(cohort.sum()), int(sample.sum()), int(suspected[-1]), risk)
            picked = np.cumsum(cohort & ~sample & self.wrong)  # Missed, yet known and left out.
            low, high = limits.fewest[found] - picked, limits.most[suspected] - picked
            refuted = (high < 0) | (low > unjudged)
            fewest += np.where(refuted, 0, low.clip(min=0))
            most += np.where(refuted, unjudged, high.clip(max=unjudged))
        return fewest, most

    def _down_to(self, cutoff: int) -> Selection:
        taken = np.flatnonzero(self.unjudged[:cutoff])
        confirmed = int(self.right.sum())
        size = confirmed + len(taken)
        high, low = (1 - int(wrong[cutoff - 1]) / size for wrong in self._wrong_limits)
        likely = len(taken) / 2 if self.probabilities is None else self.probabilities[taken].sum()
        estimate = min(max(float(confirmed + likely) / size, low), high)
        return Selection(cutoff, confirmed, len(taken), estimate, low, high)

    def _cohorts(self) -> Iterator[Mask]:
        for number in np.unique(self.cohorts[self.cohorts >= 0]):
            yield self.cohorts == number
