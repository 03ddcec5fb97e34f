"""When a queue has been judged far enough for every list's precision to be known to a target.

The intervals are looked at only at positions that are planned in advance, and are made at a level
that leaves them 95% coverage although the first narrow ones end the study.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

from annotation.stats.proportions import Tally
from annotation.stats.sampling import Estimate, Standing, Stratum, estimate, strata_of, whole_of

# Change these only with `benchmarks.coverage`, which computes what they give together.
LOOK_CONFIDENCE = 0.96
LOOKS = 20  # Up to the planned share of the queue. They go on at the same spacing after it.
LEAST_SAMPLE = 20  # Or a short run of equal verdicts would meet a wide target too often.

_LOOKS_SERVED = 3  # Past the planned share, a fast annotator may get so many looks ahead.
_ROUNDING = 1e-12

Lists = Iterable[Iterable[Standing]]


class Course(NamedTuple):
    """Where a study with a target stands. Both positions are the same while it waits or is done."""

    look: float = 0.0  # The next one, or the one that met the target.
    horizon: float = 1.0  # Items are served up to here.
    met: bool = False


def sequential_estimate(items: Iterable[Standing]) -> Estimate | None:
    """The estimate that the rule goes by, whose interval stays valid when the rule stops."""
    return estimate(_strata(items), LOOK_CONFIDENCE)


def planned_share(lists: Iterable[tuple[int, int]], target: float) -> float:
    """The share of the queue that the worst case needs: a precision of one half.

    Each list is given as its length and how many of its items are to be judged.
    """
    z = NormalDist().inv_cdf((1 + LOOK_CONFIDENCE) / 2)

    def share(length: int, unknown: int) -> float:
        margin = target * length / unknown
        with_replacement = (z / (2 * margin)) ** 2 + 1 / margin
        return with_replacement / (with_replacement + unknown)

    return max((share(length, unknown) for length, unknown in lists if unknown), default=1.0)


@dataclass(frozen=True)
class Rule:
    target: float
    share: float  # The planned one.
    start: float = 0.0  # Of the newest cohort, which needs that share of the rest of the queue.

    @property
    def _spacing(self) -> float:
        return (1 - self.start) * self.share / LOOKS

    def look(self, number: int) -> float:
        return min(1.0, self.start + number * self._spacing)

    def advance(
        self, now: Course, finished: float, settled: float, lists_at: Callable[[float], Lists]
    ) -> Course:
        """Every item before `finished` has both answers, and every one before `settled` a verdict.

        Of several looks that answers in bulk have passed, only the last one is taken.
        """
        number = int(max(finished - self.start, 0) / self._spacing) + (finished >= 1)
        look = self.look(number)
        if number and look >= now.look:
            lists = [_strata(each) for each in lists_at(look)]
            if settled >= look and all(map(self._narrow, lists)):
                return Course(look, look, met=True)
            if now.met and all(self._narrow(_strata(each)) for each in lists_at(now.look)):
                return now
            if settled < look and all(self._narrow(_resolved(each)) for each in lists):
                return Course(look, look)
        planned = self.start + (1 - self.start) * self.share
        return Course(self.look(number + 1), max(planned, self.look(number + _LOOKS_SERVED)))

    def _narrow(self, strata: Sequence[Stratum]) -> bool:
        whole, found = whole_of(strata), estimate(strata, LOOK_CONFIDENCE)
        width = whole.pending / whole.size  # Of the hard bounds.
        if found and found.sampled >= LEAST_SAMPLE:
            width = found.high - found.low
        return width <= 2 * self.target + _ROUNDING


def _strata(items: Iterable[Standing]) -> list[Stratum]:
    return strata_of(items, by_gold=True)


def _resolved(strata: Iterable[Stratum]) -> list[Stratum]:
    """As they would be if the disputes in each sample came out like its settled items."""
    resolved = []
    for whole, sample, random in strata:
        right = round(sample.pending * (sample.right + 0.5) / (sample.settled + 1))
        outcome = Tally(right, sample.pending - right, -sample.pending)
        resolved.append(Stratum(whole + outcome, sample + outcome, random))
    return resolved
