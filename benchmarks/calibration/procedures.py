"""The band beside other ways to choose the cut-off."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from annotation.stats.calibration import Calibration, Mask
from annotation.stats.hypergeometric import Draw, least_hits
from benchmarks.calibration.lists import PRECISION, RISK, TOP, Shape, calibrated, judged, prefix
from benchmarks.calibration.outcomes import given_by, last_passing, reaching
from modeling.arrays import Array

_GRID = 20


@cache
def _pointwise(verdicts: int, risk: float) -> Array:
    """The exact limit on the wrong items missed above one cut-off, by the number found."""
    draws = (Draw(TOP, verdicts, verdicts - found) for found in range(verdicts + 1))
    return np.array([TOP - least_hits([d], risk) - (verdicts - d.hits) for d in draws])


def _passing(calibration: Calibration, risk: float) -> Mask:
    limits = _pointwise(int(calibration.sampled.sum()), risk)
    return reaching(calibration, limits[calibration.wrong.cumsum()])


def _fixed_sequence(calibration: Calibration, allowed: int) -> int:
    """From the first cut-off that could pass with so many wrong verdicts, until one fails."""
    missed = _pointwise(int(calibration.sampled.sum()), RISK)[allowed]
    first = min(round(missed / (1 - PRECISION)) + allowed, TOP) - 1
    passed = int(np.argmin(np.append(_passing(calibration, RISK)[first:], False)))
    return first + passed if passed else 0


def _bonferroni(calibration: Calibration) -> int:
    on_grid = np.arange(1, TOP + 1) % (TOP // _GRID) == 0
    return last_passing(_passing(calibration, RISK / _GRID) & on_grid)


def _band(calibration: Calibration) -> int:
    return selection.cutoff if (selection := calibration.longest(PRECISION)) else 0


PROCEDURES: dict[str, Callable[[Calibration], int]] = {
    "The band": _band,
    **{
        f"Fixed sequence, from where {allowed} wrong could pass": partial(
            _fixed_sequence, allowed=allowed
        )
        for allowed in (0, 2, 5)
    },
    f"Bonferroni, {_GRID} cut-offs": _bonferroni,
    "No correction": lambda calibration: last_passing(_passing(calibration, RISK)),
}


def compared(shape: Shape, verdicts: int, seed: int) -> list[tuple[float, bool]]:
    """For each procedure, what it gives and whether the facts above its cut-off fall short."""
    study = judged(shape, prefix, verdicts, seed)
    calibration = calibrated(study)
    reached = reaching(calibration, np.cumsum(calibration.unjudged & ~study.truth))
    return [
        (given_by(calibration, study.truth, cutoff), bool(cutoff and not reached[cutoff - 1]))
        for cutoff in (procedure(calibration) for procedure in PROCEDURES.values())
    ]
