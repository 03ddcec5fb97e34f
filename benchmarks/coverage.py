"""How often the 95% intervals hold the truth, and how often the test finds what is not there.

Everything is simulated from fixed seeds. With --exact, the stopping rule's coverage for one list
is computed instead, by following the chance of every count from look to look.
"""

import argparse
from collections.abc import Callable, Iterable
from functools import cache
from itertools import count

import numpy as np
from scipy.stats import binom

from annotation.stats.hypergeometric import Draw, least_hits
from annotation.stats.sampling import strata_of
from annotation.stats.significance import LEVEL, p_value
from annotation.stats.stopping import LEAST_SAMPLE, LOOK_CONFIDENCE, Rule, planned_share
from benchmarks.markdown import print_head, print_row
from benchmarks.simulation import SimulatedStudy
from modeling.arrays import Array

TOP, SHARED = 500, 300
FIRST, SECOND = np.arange(TOP), np.r_[:SHARED, TOP : 2 * TOP - SHARED]
TARGET = 0.05
PRECISIONS = (0.5, 0.7, 0.8, 0.9, 0.98)
EXACT_TARGETS = {
    100: (0.01, 0.05, 0.25),
    500: (0.02, 0.05, 0.1),
    5000: (0.05, 0.1, 0.15, 0.2, 0.25),
}
_NEGLIGIBLE = 1e-9

Scenario = Callable[[SimulatedStudy], None]


def new_study(precision: float, seed: int) -> SimulatedStudy:
    """Two lists of that precision. The knowledge base has 80% of right items and 30% of wrong."""
    chance = np.random.default_rng([seed, round(precision * 100)])
    parts = (SHARED, TOP - SHARED, TOP - SHARED)
    truth = np.concatenate([chance.permutation(size) < round(precision * size) for size in parts])
    gold = chance.random(len(truth)) < np.where(truth, 0.8, 0.3)
    return SimulatedStudy(truth, gold, np.zeros_like(truth), chance)


def prefix(study: SimulatedStudy) -> None:
    study.add_runs([FIRST, SECOND])
    study.judge_up_to(0.25)


def disputes_pending(study: SimulatedStudy) -> None:
    _dispute(study)
    prefix(study)


def verdicts_inherited(study: SimulatedStudy) -> None:
    _inherit(study)
    prefix(study)


def run_added_later(study: SimulatedStudy) -> None:
    study.add_runs([FIRST])
    study.judge_up_to(0.3)
    study.add_runs([SECOND])
    study.judge_up_to(0.4)


def easy_items_picked(study: SimulatedStudy) -> None:
    """Beyond the prefix, a sheet has come back with a tenth of the right items and no other."""
    prefix(study)
    study.judge(study.some(right=0.1, wrong=0))


def hard_items_left_blank(study: SimulatedStudy) -> None:
    study.add_runs([FIRST, SECOND])
    study.judge((study.positions < 0.25) & ~study.some(right=0, wrong=0.6))


def target_one_run(study: SimulatedStudy) -> None:
    """With one stratum, which leaves the least to spare."""
    study.gold[:] = False
    study.add_runs([FIRST])
    study.judge_to_target(TARGET)


def target_two_runs(study: SimulatedStudy) -> None:
    study.add_runs([FIRST, SECOND])
    study.judge_to_target(TARGET)


def target_with_everything(study: SimulatedStudy) -> None:
    _dispute(study)
    _inherit(study)
    for run in (FIRST, SECOND):
        study.add_runs([run])
        study.judge_to_target(TARGET)


SCENARIOS: tuple[Scenario, ...] = (
    *(prefix, disputes_pending, verdicts_inherited, run_added_later, easy_items_picked),
    *(hard_items_left_blank, target_one_run, target_two_runs, target_with_everything),
)


def simulate(scenario: Scenario, precision: float, seeds: Iterable[int]) -> tuple[float, float]:
    """The coverage of the last list to join, and how often the lists are said to differ."""
    covered, alarms = [], []
    for seed in seeds:
        study = new_study(precision, seed)
        scenario(study)
        covered.append(study.covered()[-1])
        own = [strata_of(each[SHARED:]) for each in study.standings(study.met_at)]
        alarms.append(len(own) > 1 and (p_value(*own) or 1) <= LEVEL)
    return float(np.mean(covered)), float(np.mean(alarms))


def exact_coverage(size: int, right: int, target: float) -> float:
    """Of one list in one stratum. Each item lies before a look by chance, apart from the others."""
    rule = Rule(target, planned_share([(size, size)], target))
    least = _lower_limits(size, target)
    low, high = (each[: right + 1, : size - right + 1] for each in (least, size - least.T))
    seen = np.add.outer(*map(np.arange, low.shape))
    widths = np.where(seen >= LEAST_SAMPLE, high - low, size - seen)
    stops, covers = widths <= 2 * target * size + _NEGLIGIBLE, (low <= right) & (right <= high)
    chances: Array = np.zeros(low.shape)  # Of going on, by the right and wrong items seen.
    chances[0, 0], coverage = 1, 0.0
    for number in count(1):
        step = (rule.look(number) - rule.look(number - 1)) / (1 - rule.look(number - 1))
        more_right = _transitions(right, low.shape[0], step)
        more_wrong = _transitions(size - right, low.shape[1], step)
        chances = np.linalg.multi_dot([more_right.T, chances, more_wrong])
        coverage += chances[stops & covers].sum()
        chances[stops] = 0
        if chances.sum() < _NEGLIGIBLE:
            break
    return coverage


@cache
def _lower_limits(size: int, target: float) -> Array:
    """By the right and wrong items seen. Samples too large for the table count as misses."""
    most = min(size, round(1.2 * size * planned_share([(size, size)], target)) + 20)
    limits = np.full((most + 1, most + 1), size + 1)
    for drawn in range(most + 1):
        for hits in range(drawn + 1):
            draw = Draw(size, drawn, hits)
            limits[hits, drawn - hits] = least_hits([draw], (1 - LOOK_CONFIDENCE) / 2)
    return limits


def _transitions(items: int, states: int, step: float) -> Array:
    seen = np.arange(states)
    return np.asarray(binom.pmf(seen - seen[:, None], items - seen[:, None], step))


def _dispute(study: SimulatedStudy) -> None:
    study.hard = study.some(right=0.02, wrong=0.3)


def _inherit(study: SimulatedStudy) -> None:
    study.inherit(np.flatnonzero(study.some(right=0.4, wrong=0.1)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulations", type=int, default=2000)
    parser.add_argument("--exact", action="store_true")
    options = parser.parse_args()
    if options.exact:
        for size, target in ((n, each) for n, targets in EXACT_TARGETS.items() for each in targets):
            rights = (size * percent // 100 for percent in range(50, 101))  # The rest mirror them.
            worst, right = min((exact_coverage(size, each, target), each) for each in rights)
            print(f"N = {size}, ±{target:.0%}: {worst:.2%} at least, at {right / size}", flush=True)
        return
    print_head("Scenario", *map(str, PRECISIONS), "Most false alarms")
    for scenario in SCENARIOS:
        results = [simulate(scenario, each, range(options.simulations)) for each in PRECISIONS]
        shares = [coverage for coverage, _ in results] + [max(alarms for _, alarms in results)]
        print_row(scenario.__name__, *(f"{each:.1%}" for each in shares))


if __name__ == "__main__":
    main()
