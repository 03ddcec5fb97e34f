"""Whether exports asked for at 90% precision reach it, and how much of the list they give.

Everything is simulated from fixed seeds, through the product's own statistics. A folder with
test.txt, human_verdicts.tsv and predictions/*.tsv adds lists whose truth is people's verdicts.
"""

import argparse
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from annotation.stats.calibration import Calibration, Mask
from annotation.stats.hypergeometric import Draw, least_hits
from benchmarks.judging_cost import read_published
from benchmarks.markdown import print_head, print_row
from benchmarks.simulation import SimulatedStudy
from modeling.arrays import Array

PRECISION, RISK = 0.9, 0.05
TOP = 3_000
SAMPLES = (100, 300, 1_000)
_DEPTH = (np.arange(TOP) + 0.5) / TOP
_GRID = 20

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
    _judge_next(study, verdicts)


def disputes(study: SimulatedStudy, verdicts: int) -> None:
    study.hard = _some(study, right=0.01, wrong=0.5)
    prefix(study, verdicts)


def inherited(study: SimulatedStudy, verdicts: int) -> None:
    study.inherit(_some(study, right=0.4, wrong=0.1))
    prefix(study, verdicts)


def picked(study: SimulatedStudy, verdicts: int) -> None:
    prefix(study, verdicts)
    study.judge(_some(study, right=0.1, wrong=0.02))


def joined_later(study: SimulatedStudy, verdicts: int) -> None:
    study.add_runs([np.flatnonzero(_some(study, right=0.5, wrong=0.2))])
    _judge_next(study, verdicts // 2)
    prefix(study, verdicts // 2)


def stopped(study: SimulatedStudy, verdicts: int) -> None:
    """By the target that a list at the precision meets after about so many verdicts."""
    study.add_runs([np.arange(TOP)])
    study.judge_to_target(2.2 * np.sqrt(PRECISION * (1 - PRECISION) * (1 / verdicts - 1 / TOP)))


def asked_again(study: SimulatedStudy, verdicts: int) -> None:
    """After each tenth of the verdicts, until there is an export. No promise covers that."""
    prefix(study, verdicts // 10)
    while study.judged < verdicts and not calibrated(study).longest(PRECISION):
        _judge_next(study, verdicts // 10)


SCENARIOS: dict[str, Scenario] = {
    "Half of the wrong facts and 1% of the right ones in dispute": disputes,
    "Verdicts inherited for 40% of right facts and 10% of wrong ones": inherited,
    "10% of right facts and 2% of wrong ones picked beyond the prefix": picked,
    "The run joins halfway, sharing mostly right facts": joined_later,
    "Stopped by a target": stopped,
    "Asked ten times, until the first export": asked_again,
}


class Outcome(NamedTuple):
    exported: bool
    short: bool  # An export under the precision.
    missed: bool  # An export whose interval does not hold its precision.
    given: float  # Its unjudged facts, as a share of those of the best cut-off.
    error: float  # Of the estimate.


def calibrated(study: SimulatedStudy) -> Calibration:
    items = study.standings(study.met_at)[-1]
    return Calibration(items, -np.arange(len(items)), 1 - RISK, stoppable=study.met_at is not None)


def judged(shape: Shape, scenario: Scenario, verdicts: int, seed: int) -> SimulatedStudy:
    chance = np.random.default_rng([seed, verdicts])
    truth = shape(chance, verdicts)
    study = SimulatedStudy(truth, np.zeros_like(truth), np.zeros_like(truth), chance)
    scenario(study, verdicts)
    return study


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
        given=_given(calibration, study.truth, selection.cutoff),
        error=selection.estimate - precision,
    )


def _given(calibration: Calibration, truth: Array, cutoff: int) -> float:
    best = _last(_reaching(calibration, np.cumsum(calibration.unjudged & ~truth)))
    unjudged = calibration.unjudged
    return min(1.0, float(unjudged[:cutoff].sum() / max(unjudged[:best].sum(), 1)))


def _reaching(calibration: Calibration, wrong: Array) -> Mask:
    listed = np.cumsum(calibration.right | calibration.unjudged)
    return np.minimum(wrong, calibration.unjudged.cumsum()) <= (1 - PRECISION) * listed + 1e-9


def _last(passing: Mask) -> int:
    return int(np.flatnonzero(passing).max(initial=-1)) + 1


@cache
def _pointwise(verdicts: int, risk: float) -> Array:
    """The exact limit on the wrong items missed above one cut-off, by the number found."""
    draws = (Draw(TOP, verdicts, verdicts - found) for found in range(verdicts + 1))
    return np.array([TOP - least_hits([d], risk) - (verdicts - d.hits) for d in draws])


def _passing(calibration: Calibration, risk: float) -> Mask:
    limits = _pointwise(int(calibration.sampled.sum()), risk)
    return _reaching(calibration, limits[calibration.wrong.cumsum()])


def _fixed_sequence(calibration: Calibration, allowed: int) -> int:
    """From the first cut-off that could pass with so many wrong verdicts, until one fails."""
    missed = _pointwise(int(calibration.sampled.sum()), RISK)[allowed]
    first = min(round(missed / (1 - PRECISION)) + allowed, TOP) - 1
    passed = int(np.argmin(np.append(_passing(calibration, RISK)[first:], False)))
    return first + passed if passed else 0


def _bonferroni(calibration: Calibration) -> int:
    on_grid = np.arange(1, TOP + 1) % (TOP // _GRID) == 0
    return _last(_passing(calibration, RISK / _GRID) & on_grid)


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
    "No correction": lambda calibration: _last(_passing(calibration, RISK)),
}


def _compared(shape: Shape, verdicts: int, seed: int) -> list[tuple[float, bool]]:
    """For each procedure, what it gives and whether the facts above its cut-off fall short."""
    study = judged(shape, prefix, verdicts, seed)
    calibration = calibrated(study)
    reaching = _reaching(calibration, np.cumsum(calibration.unjudged & ~study.truth))
    return [
        (_given(calibration, study.truth, cutoff), bool(cutoff and not reaching[cutoff - 1]))
        for cutoff in (procedure(calibration) for procedure in PROCEDURES.values())
    ]


def _some(study: SimulatedStudy, *, right: float, wrong: float) -> Array:
    return study.chance.random(len(study.truth)) < np.where(study.truth, right, wrong)


def _judge_next(study: SimulatedStudy, count: int) -> None:
    study.judge_up_to(np.sort(np.append(study.positions[~study.finished], 1))[count])


def _cell(values: Any, form: str = "{:.1%}") -> str:
    return " / ".join(map(form.format, values))


def _print_outcomes(title: str, outcomes: list[Outcome]) -> None:
    forms = ("{:.0%}", "{:.1%}", "{:.1%}", "{:.0%}", "{:+z.3f}")
    columns = zip(forms, zip(*outcomes, strict=True), strict=True)
    print_row(title, *(_cell(values, form) for form, values in columns))


def _print_outcome_head(first: str) -> None:
    print_head(first, "Exports", "Under 90%", "Interval misses", "Yield", "Estimate's bias")


def print_shapes(seeds: range) -> None:
    _print_outcome_head("Precision along the list")
    for title, shape in SHAPES.items():
        _print_outcomes(title, [simulate(shape, prefix, size, seeds) for size in SAMPLES])


def print_scenarios(seeds: range) -> None:
    print_head("On the borderline list", "Under 90%", "Interval misses", "Yield: gentle list, 300")
    for title, scenario in SCENARIOS.items():
        outcomes = Outcome(
            *np.transpose([simulate(borderline, scenario, n, seeds) for n in SAMPLES])
        )
        given = simulate(by_chance(GENTLE), scenario, 300, seeds).given
        print_row(title, _cell(outcomes.short), _cell(outcomes.missed), f"{given:.0%}")


def print_procedures(seeds: range) -> None:
    def mean(shape: Shape, size: int) -> Array:
        return np.asarray(np.mean([_compared(shape, size, seed) for seed in seeds], axis=0))

    given = np.array([[mean(SHAPES[name], size)[:, 0] for name in CHANCES] for size in SAMPLES])
    short = np.max([mean(borderline, size)[:, 1] for size in SAMPLES], axis=0)
    print_head("Procedure", *(f"Yield, {size:,}" for size in SAMPLES), "Under 90%: borderline list")
    for title, shares, worst in zip(PROCEDURES, given.mean(axis=1).T, short, strict=True):
        print_row(title, *(f"{share:.0%}" for share in shares), f"{worst:.1%}")


def print_advice(seeds: range) -> None:
    print_head("Precision along the list", "Probability's error", "Verdicts advised", "Enough")
    for name, chances in CHANCES.items():
        errors, advised, enough = [], [], []
        for seed in seeds:
            study = judged(SHAPES[name], prefix, SAMPLES[0], seed)
            calibration = calibrated(study)
            errors.append(np.abs(calibration.probabilities - chances).mean())
            if not calibration.longest(PRECISION):
                advised.append(calibration.verdicts_wanted(PRECISION))
                _judge_next(study, advised[-1])
                enough.append(bool(calibrated(study).longest(PRECISION)))
        figures = f"{np.mean(errors):.3f}", f"{np.median(advised):,.0f}", f"{np.mean(enough):.0%}"
        print_row(name, *figures)


def print_published(folder: Path, seeds: range) -> None:
    lists, truth, _ = read_published(folder, TOP)
    _print_outcome_head("Published list")
    for name, places in lists.items():
        shape = partial(lambda right, *_: right, truth[places])
        sizes = [size for size in SAMPLES if size < len(places)]
        title = f"{name}: {len(places):,} facts, {truth[places].mean():.0%} right"
        _print_outcomes(title, [simulate(shape, prefix, size, seeds) for size in sizes])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--seeds", type=int, default=2_000)
    given = parser.parse_args()
    seeds = range(given.seeds)
    print(f"Each cell is for {' / '.join(f'{size:,}' for size in SAMPLES)} verdicts.")
    print_shapes(seeds)
    print_scenarios(seeds)
    print_procedures(seeds)
    print_advice(seeds)
    if given.folder:
        print_published(given.folder, seeds)


if __name__ == "__main__":
    main()
