"""Exact inference on how many items are right, from samples drawn without replacement."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_ROUNDING = 1e-10


class Draw(NamedTuple):
    """Of `size` items `drawn` were drawn, and `hits` of those are of the kind that is counted."""

    size: int
    drawn: int
    hits: int


def least_hits(draws: Sequence[Draw], risk: float) -> int:
    """A lower confidence limit on the hits in all of these populations together.

    It is a quantile of the sum of their confidence distributions, which for one population
    is the exact hypergeometric limit.
    """
    seen = sum(draw.hits for draw in draws)
    unseen = [_unseen_hits(draw) for draw in draws if draw.hits and draw.drawn < draw.size]
    if not unseen:
        return seen
    chances = unseen[0]
    if len(unseen) > 1:
        length = 1 << sum(map(len, unseen)).bit_length()
        chances = np.fft.irfft(np.prod([np.fft.rfft(each, length) for each in unseen], axis=0))
    return seen + int(np.argmax(chances.cumsum() > risk - _ROUNDING))


def upper_tail(draw: Draw, total_hits: int) -> float:
    """The chance of so many hits or more, from a population that has `total_hits`."""
    if not draw.hits:
        return 1.0
    return min(1.0, float(_unseen_hits(draw)[: total_hits - draw.hits + 1].sum()))


def _unseen_hits(draw: Draw) -> NDArray[np.float64]:
    """The beta-binomial whose sum up to k is the draw's upper tail if k hits were left behind."""
    size, drawn, hits = draw
    k = np.arange(size - drawn, dtype=np.float64)
    ratios = (size - drawn - k) * (hits + k) / ((k + 1) * (size - hits - k))
    logs = np.concatenate([[0], np.log(ratios).cumsum()])
    weights: NDArray[np.float64] = np.exp(logs - logs.max())
    weights /= weights.sum()
    return weights
