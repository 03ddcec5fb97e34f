"""Estimating a list's share of right items from the start of a queue in random order."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from annotation.stats.hypergeometric import Draw, least_hits
from annotation.stats.proportions import Tally

CONFIDENCE = 0.95
_GAP = 20  # So many unfinished items in a row show that the annotators have come no further.

# An item's cohort, whether it lies in the cohort's prefix, and whether it is right.
Standing = tuple[int | None, bool, bool | None]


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


def prefix_length(finished: ArrayLike) -> int:
    """How far a cohort has been judged, given which of its items have both answers, in order."""
    ends = np.concatenate([[0], np.flatnonzero(finished) + 1])
    gaps = np.flatnonzero(np.diff(ends) > _GAP)
    return int(ends[gaps[0] if len(gaps) else -1])


def strata_of(items: Iterable[Standing]) -> list[Stratum]:
    counts = Counter(items)
    strata = []
    for cohort in dict.fromkeys(cohort for cohort, _, _ in counts):
        inside = [counts[cohort, True, right] for right in (True, False, None)]
        beyond = [counts[cohort, False, right] for right in (True, False, None)]
        whole = Tally(*inside) + Tally(*beyond)
        random = cohort is not None
        strata.append(Stratum(whole, Tally(*inside) if random else whole, random))
    return strata


def estimate(strata: Sequence[Stratum], confidence: float = CONFIDENCE) -> Estimate | None:
    """None until a sampled item is settled, and exact once all items are.

    A pending item of a sample is wrong for the lower end and right for the upper. Verdicts
    beyond a sample may have been picked for being easy, so they only set the hard bounds.
    """
    whole = sum((each.whole for each in strata), Tally())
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
