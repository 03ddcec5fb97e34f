"""Limits on the wrong items that a random sample has missed, at every cut-off of a list at once.

Read a list's wrong items from its top. Which of them are in the sample is like drawing from an urn,
wherever they lie and however many there are. So the number that are missed before the first one
that is found, before the second, and so on, is a walk whose chances are known exactly.
"""

from functools import lru_cache
from math import ceil
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]

_HALF_SPENT = 0.02  # Half of the risk is spent before so large a share of the sample is wrong.
_FOR_FEWEST = 0.1  # Of the risk. The rest goes to the upper limit, on which a promise rests.
_LONGEST_WAIT = 30  # In mean waits for a sampled item. A longer one has a chance of 10⁻¹³.


class Band(NamedTuple):
    """Above any cut-off that has w wrong items of the sample, so many others are wrong."""

    fewest: Counts
    most: Counts


def band(size: int, drawn: int, found: int, risk: float) -> Band:
    """For each w up to `found`, where `drawn` of `size` items are the sample.

    The chance that any limit fails is at most `risk`. No limit depends on `found`.
    """
    return _band(size, drawn, min(1 << found.bit_length(), drawn), risk)


def roughly_most(found: NDArray[np.float64], share: float, risk: float) -> NDArray[np.float64]:
    """About where the upper limit would lie for a sample of that share. Only for planning."""
    z = NormalDist().inv_cdf(1 - risk / 5)
    waits = found + 1.5
    return np.asarray((waits * (1 - share) + z * np.sqrt(waits * (1 - share))) / share)


@lru_cache(maxsize=256)
def _band(size: int, drawn: int, last: int, risk: float) -> Band:
    missed = size - drawn
    fewest, most = np.zeros(last + 2, np.int64), np.full(last + 1, missed)
    log_factorials = np.concatenate([[0], np.log(np.arange(1, size + 1)).cumsum()])

    def log_choose(total: Counts | int, some: int) -> NDArray[np.float64]:
        return np.asarray(
            log_factorials[total] - log_factorials[some] - log_factorials[total - some]
        )

    # The logarithm of the number of walks that have kept to the band, from `low` to `high` missed.
    walks, low, high = np.zeros(1), 0, 0
    below = above = 0.0  # The chances of having left it.
    for found in range(min(last + 1, drawn)):
        to_find = drawn - found
        reach = min(high + ceil(_LONGEST_WAIT * (size - found - high) / to_find), missed)
        walks = np.logaddexp.accumulate(walks)
        walks = np.concatenate([walks, np.full(reach - high, walks[-1])])
        left = size - found - 1 - np.arange(low, reach + 1)
        chances = np.exp(walks + log_choose(left, to_find - 1) - log_choose(size, drawn))

        allowed = risk * _share_spent(found + 1, drawn)
        top = int(chances[::-1].cumsum().searchsorted(allowed * (1 - _FOR_FEWEST) - above))
        stop = len(chances) - min(top, reach - high)  # So that the limit never falls.
        start = int(chances.cumsum().searchsorted(allowed * _FOR_FEWEST - below))
        below, above = below + chances[:start].sum(), above + chances[stop:].sum()
        walks, low, high = walks[start:stop], low + start, low + stop - 1
        most[found], fewest[found + 1] = high, low
    return Band(fewest[:-1], most)


def _share_spent(steps: int, drawn: int) -> float:
    """Most of it early, since lists that are worth exporting have few wrong items."""
    half = _HALF_SPENT * drawn
    return steps / (steps + half) * (drawn + half) / drawn
