"""Estimating a list's share of right items from the start of a queue in random order."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from annotation.stats.hypergeometric import Draw, least_hits
from annotation.stats.proportions import Tally

CONFIDENCE = 0.95
_GAP = 20  # So many unfinished items in a row show that the annotators have come no further.
_PICKED_BELOW = 0.8  # Of the items finished.


class Standing(Protocol):
    """What estimates need to know of an item of a list."""

    @property
    def right(self) -> bool | None: ...
    @property
    def cohort(self) -> int | None: ...  # Items without one are in no random order.
    @property
    def sampled(self) -> bool: ...
    @property
    def gold(self) -> bool: ...


Kind = tuple[int | None, bool, bool, bool | None]  # Items of one kind count alike.
kind_of: Callable[[Standing], Kind] = attrgetter("cohort", "gold", "sampled", "right")


class Stratum(NamedTuple):
    whole: Tally
    sample: Tally
    random: bool  # If not, its sample is the whole of it, and nothing is inferred.


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    sampled: int  # Items in the random sample, settled or not.

    @property
    def half_width(self) -> float:
        return (self.high - self.low) / 2


def prefix_length(positions: ArrayLike, finished: ArrayLike, look: float | None = None) -> int:
    """How many of a cohort's items, in the queue's order, are its sample. Verdicts have no say.

    Those before the look that is given, or else as far as items have both their answers.
    """
    if look is not None and not np.all(finished):
        return int(np.asarray(positions).searchsorted(look))
    done = np.asarray(finished, dtype=bool)
    ends = np.concatenate([[0], np.flatnonzero(done) + 1])
    gaps = np.flatnonzero(np.diff(ends) > _GAP)
    reach = int(ends[gaps[0] if len(gaps) else -1])
    # Only a clear change from working in order to picking items ends it sooner. To end it
    # wherever it looks most complete would favour stretches of easy items.
    unbroken = int(np.argmin(np.append(done, False)))
    picking = _GAP <= unbroken < reach and done[unbroken:reach].mean() < _PICKED_BELOW
    return unbroken if picking else reach


def strata_of(items: Iterable[Standing], *, by_gold: bool = False) -> list[Stratum]:
    """One for each cohort, or two: what the knowledge base has, and what it lacks."""
    return strata_of_kinds(Counter(map(kind_of, items)), by_gold=by_gold)


def strata_of_kinds(kinds: Mapping[Kind, int], *, by_gold: bool = False) -> list[Stratum]:
    groups: dict[tuple[int | None, bool], Counter[tuple[bool, bool | None]]] = defaultdict(Counter)
    for (cohort, gold, sampled, right), count in kinds.items():
        groups[cohort, by_gold and gold][sampled, right] += count
    strata = []
    for (cohort, _), counts in groups.items():
        inside, beyond = (
            Tally(counts[sampled, True], counts[sampled, False], counts[sampled, None])
            for sampled in (True, False)
        )
        random = cohort is not None
        strata.append(Stratum(inside + beyond, inside if random else inside + beyond, random))
    return strata


def whole_of(strata: Iterable[Stratum]) -> Tally:
    return sum((each.whole for each in strata), Tally())


def estimate(strata: Sequence[Stratum], confidence: float = CONFIDENCE) -> Estimate | None:
    """None until a sampled item is settled, and exact once all items are.

    A pending item of a sample is wrong for the lower end and right for the upper. Verdicts
    beyond a sample may have been picked for being easy, so they only set the hard bounds.
    """
    whole = whole_of(strata)
    sample = sum((each.sample for each in strata if each.random), Tally())
    if whole.share is not None:
        return Estimate(whole.share, whole.share, whole.share, sample.size)
    if not sample.settled:
        return None
    risk = (1 - confidence) / 2
    right = least_hits([Draw(s.whole.size, s.sample.size, s.sample.right) for s in strata], risk)
    wrong = least_hits([Draw(s.whole.size, s.sample.size, s.sample.wrong) for s in strata], risk)
    low, high = (_possible(count, whole) for count in (right, whole.size - wrong))
    likely = sum(_likely_right(each, otherwise=sample) for each in strata)
    value = min(max(likely, low), high)
    return Estimate(value / whole.size, low / whole.size, high / whole.size, sample.size)


def _likely_right(stratum: Stratum, otherwise: Tally) -> float:
    sample = stratum.sample if stratum.sample.settled else otherwise
    return _possible(stratum.whole.size * sample.right / sample.settled, stratum.whole)


def _possible(right: float, whole: Tally) -> float:
    return min(max(right, whole.right), whole.right + whole.pending)
