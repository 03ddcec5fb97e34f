"""Whether two groups of items differ in how often they are right."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from math import floor

from annotation.stats.hypergeometric import Draw, upper_tail
from annotation.stats.proportions import Tally
from annotation.stats.sampling import Stratum

LEVEL = 0.05


def p_value(first: Sequence[Stratum], second: Sequence[Stratum]) -> float | None:
    """Fisher's exact test, two-sided by doubling. None until each group has a verdict to go by."""
    one, other = _even_sample(first), _even_sample(second)
    if not one.settled or not other.settled:
        return None
    return min(1.0, 2 * _p_better(one, other), 2 * _p_better(other, one))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted for the number of tests, in the order given."""
    rising = sorted(range(len(p_values)), key=p_values.__getitem__)
    scaled = (min(1.0, (len(rising) - rank) * p_values[i]) for rank, i in enumerate(rising))
    return [p for _, p in sorted(zip(rising, accumulate(scaled, max), strict=True))]


def _p_better(one: Tally, other: Tally) -> float:
    """Every pending item is taken to speak against it."""
    draw = Draw(one.size + other.size, one.size, one.right)
    return upper_tail(draw, one.right + other.right + other.pending)


def _even_sample(strata: Sequence[Stratum]) -> Tally:
    """The samples scaled down to the thinnest of them, so that no stratum outweighs its size.

    What rounding leaves over is pending, as is the part of a stratum that has no sample yet.
    """
    fractions = [(Fraction(s.sample.size, s.whole.size), s.sample) for s in strata if s.sample.size]
    thinnest = min((fraction for fraction, _ in fractions), default=Fraction(0))
    right = floor(sum(thinnest / fraction * sample.right for fraction, sample in fractions))
    wrong = floor(sum(thinnest / fraction * sample.wrong for fraction, sample in fractions))
    size = floor(thinnest * sum(each.whole.size for each in strata))
    return Tally(right, wrong, size - right - wrong)
