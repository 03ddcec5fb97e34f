"""Each item's chance of being right, as a curve that never rises down a ranked list."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class _Block(NamedTuple):
    """Sums over neighbouring items, each by its weight."""

    weight: float
    right: float
    place: float


def falling_curve(scores: Floats, right: Floats, weights: Floats) -> Floats:
    """Centred isotonic regression on the items that have a weight. Equal scores get one value.

    Half a wrong item at the top and half a right one at the bottom keep it from claiming certainty.
    """
    ties = np.concatenate([[0], np.cumsum(scores[1:] != scores[:-1])])
    places = np.bincount(ties, np.arange(len(ties))) / np.bincount(ties)
    weight, hits = np.bincount(ties, weights), np.bincount(ties, weights * right)
    seen = np.flatnonzero(weight)
    half = weights[weights > 0].mean() / 2
    weight[seen[0]] += half
    weight[seen[-1]] += half
    hits[seen[-1]] += half
    blocks: list[_Block] = []
    for block in map(_Block._make, np.column_stack([weight, hits, weight * places])[seen].tolist()):
        while blocks and blocks[-1].right * block.weight <= block.right * blocks[-1].weight:
            block = _Block(*map(sum, zip(blocks.pop(), block, strict=True)))
        blocks.append(block)
    weight, hits, centres = np.array(blocks).T
    curve: Floats = np.interp(places, centres / weight, hits / weight)[ties]
    return curve
