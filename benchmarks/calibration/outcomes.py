"""What a request for the precision gives, set against the truth."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from annotation.stats.calibration import Calibration, Mask
from benchmarks.calibration.lists import PRECISION, Scenario, Shape, calibrated, judged
from benchmarks.simulation import SimulatedStudy
from modeling.arrays import Array


class Outcome(NamedTuple):
    exported: bool
    short: bool  # An export under the precision.
    missed: bool  # An export whose interval does not hold its precision.
    given: float  # Its unjudged facts, as a share of those of the best cut-off.
    error: float  # Of the estimate.


def simulate(shape: Shape, scenario: Scenario, verdicts: int, seeds: Iterable[int]) -> Outcome:
    """The means over all requests, but for the error, which is that of the exports."""
    outcomes = [_outcome(judged(shape, scenario, verdicts, seed)) for seed in seeds]
    means = Outcome(*np.mean(outcomes, axis=0))
    return means._replace(error=means.error / (means.exported or 1))


def _outcome(study: SimulatedStudy) -> Outcome:
    calibration = calibrated(study)
    if not (selection := calibration.longest(PRECISION)):
        return Outcome(False, False, False, 0, 0)
    precision = study.truth[calibration.members(selection)].mean()
    return Outcome(
        exported=True,
        short=precision < PRECISION,
        missed=not selection.low - 1e-9 <= precision <= selection.high + 1e-9,
        given=given_by(calibration, study.truth, selection.cutoff),
        error=selection.estimate - precision,
    )


def given_by(calibration: Calibration, truth: Array, cutoff: int) -> float:
    best = last_passing(reaching(calibration, np.cumsum(calibration.unjudged & ~truth)))
    unjudged = calibration.unjudged
    return min(1.0, float(unjudged[:cutoff].sum() / max(unjudged[:best].sum(), 1)))


def reaching(calibration: Calibration, wrong: Array) -> Mask:
    listed = np.cumsum(calibration.right | calibration.unjudged)
    return np.minimum(wrong, calibration.unjudged.cumsum()) <= (1 - PRECISION) * listed + 1e-9


def last_passing(passing: Mask) -> int:
    return int(np.flatnonzero(passing).max(initial=-1)) + 1
