"""Whether exports asked for at 90% precision reach it, and how much of the list they give.

Everything is simulated from fixed seeds, through the product's own statistics. A folder with
test.txt, human_verdicts.tsv and predictions/*.tsv adds lists whose truth is people's verdicts.
"""

import argparse
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.calibration.lists import (
    CHANCES,
    GENTLE,
    PRECISION,
    SAMPLES,
    SCENARIOS,
    SHAPES,
    TOP,
    Shape,
    borderline,
    by_chance,
    calibrated,
    judge_next,
    judged,
    prefix,
)
from benchmarks.calibration.outcomes import Outcome, simulate
from benchmarks.calibration.procedures import PROCEDURES, compared
from benchmarks.judging_cost import read_published
from benchmarks.markdown import print_head, print_row
from modeling.arrays import Array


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
        return np.asarray(np.mean([compared(shape, size, seed) for seed in seeds], axis=0))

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
                judge_next(study, advised[-1])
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
