"""The simulated lists, and the ways in which they come to be judged."""

from collections.abc import Callable

import numpy as np

from annotation.stats.calibration import Calibration
from benchmarks.simulation import SimulatedStudy
from modeling.arrays import Array

PRECISION, RISK = 0.9, 0.05
TOP = 3_000
SAMPLES = (100, 300, 1_000)
_DEPTH = (np.arange(TOP) + 0.5) / TOP

Shape = Callable[[np.random.Generator, int], Array]  # Which items are right, for a sample size.
Scenario = Callable[[SimulatedStudy, int], None]


def by_chance(chances: Array | float) -> Shape:
    return lambda chance, _: chance.random(TOP) < chances


def _evenly(wrong: float) -> Array:
    """Every cut-off has that share of wrong items, or at most one item more."""
    return np.diff(np.floor(np.arange(TOP + 1) * wrong), prepend=-1)[:-1] == 0


def borderline(_: np.random.Generator, verdicts: int) -> Array:
    """Just under the precision at every cut-off once the sample's wrong items are left out."""
    return _evenly(0.101 / (1 - PRECISION * verdicts / TOP))


GENTLE = 1 - 0.3 * _DEPTH
CHANCES: dict[str, Array] = {  # Of each item to be right, in lists that have something to give.
    "Flat, 94%": np.full(TOP, 0.94),
    "Flat, 97%": np.full(TOP, 0.97),
    "Gentle, 100% to 70%": GENTLE,
    "Steep, 99% to 0% around rank 1,200": 0.99 / (1 + np.exp(15 * (_DEPTH - 0.4))),
    "60% to rank 120, then 97% to 83%": np.where(_DEPTH < 0.04, 0.6, 0.98 - 0.15 * _DEPTH),
    "98% and 70% by turns, every 500": np.where(_DEPTH * 6 // 1 % 2, 0.7, 0.98),
}
SHAPES: dict[str, Shape] = {
    "89.9% at every cut-off": lambda *_: _evenly(0.101),
    "Borderline: that, without the wrong facts found": borderline,
    "Flat, 85%": by_chance(0.85),
    **{name: by_chance(chances) for name, chances in CHANCES.items()},
}


def prefix(study: SimulatedStudy, verdicts: int) -> None:
    study.add_runs([np.arange(len(study.truth))])
    judge_next(study, verdicts)


def disputes(study: SimulatedStudy, verdicts: int) -> None:
    study.hard = study.some(right=0.01, wrong=0.5)
    prefix(study, verdicts)


def inherited(study: SimulatedStudy, verdicts: int) -> None:
    study.inherit(study.some(right=0.4, wrong=0.1))
    prefix(study, verdicts)


def picked(study: SimulatedStudy, verdicts: int) -> None:
    prefix(study, verdicts)
    study.judge(study.some(right=0.1, wrong=0.02))


def joined_later(study: SimulatedStudy, verdicts: int) -> None:
    study.add_runs([np.flatnonzero(study.some(right=0.5, wrong=0.2))])
    judge_next(study, verdicts // 2)
    prefix(study, verdicts // 2)


def stopped(study: SimulatedStudy, verdicts: int) -> None:
    """By the target that a list at the precision meets after about so many verdicts."""
    study.add_runs([np.arange(TOP)])
    study.judge_to_target(2.2 * np.sqrt(PRECISION * (1 - PRECISION) * (1 / verdicts - 1 / TOP)))


def asked_again(study: SimulatedStudy, verdicts: int) -> None:
    """After each tenth of the verdicts, until there is an export. No promise covers that."""
    prefix(study, verdicts // 10)
    while study.judged < verdicts and not calibrated(study).longest(PRECISION):
        judge_next(study, verdicts // 10)


SCENARIOS: dict[str, Scenario] = {
    "Half of the wrong facts and 1% of the right ones in dispute": disputes,
    "Verdicts inherited for 40% of right facts and 10% of wrong ones": inherited,
    "10% of right facts and 2% of wrong ones picked beyond the prefix": picked,
    "The run joins halfway, sharing mostly right facts": joined_later,
    "Stopped by a target": stopped,
    "Asked ten times, until the first export": asked_again,
}


def calibrated(study: SimulatedStudy) -> Calibration:
    items = study.standings(study.met_at)[-1]
    return Calibration(items, -np.arange(len(items)), 1 - RISK, stoppable=study.met_at is not None)


def judged(shape: Shape, scenario: Scenario, verdicts: int, seed: int) -> SimulatedStudy:
    chance = np.random.default_rng([seed, verdicts])
    truth = shape(chance, verdicts)
    study = SimulatedStudy(truth, np.zeros_like(truth), np.zeros_like(truth), chance)
    scenario(study, verdicts)
    return study


def judge_next(study: SimulatedStudy, count: int) -> None:
    study.judge_up_to(np.sort(np.append(study.positions[~study.finished], 1))[count])
