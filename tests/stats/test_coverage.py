"""Quick versions of the benchmarks, which measure these figures more closely."""

import numpy as np
import pytest

from benchmarks import coverage, judging_cost
from benchmarks.simulation import SimulatedStudy
from tests.samples import REAL_DATA, needs_real_data


@pytest.mark.parametrize("scenario", coverage.SCENARIOS, ids=lambda each: each.__name__)
def test_intervals_cover_the_truth(scenario):
    results = [coverage.simulate(scenario, precision, range(20)) for precision in (0.7, 0.9, 0.98)]
    covered, alarms = np.mean(results, axis=0)
    assert covered >= 0.88  # Three standard errors below the 96% or so that they have.
    assert alarms <= 0.1


@pytest.mark.parametrize(("size", "target"), [(40, 0.1), (200, 0.15), (1000, 0.25)])
def test_stopping_leaves_95_percent_at_every_precision(size, target):
    rights = range(size // 2, size + 1, size // 20)
    assert min(coverage.exact_coverage(size, right, target) for right in rights) >= 0.95


def test_the_computed_coverage_is_that_of_the_rule_itself():
    truth, nothing = np.arange(100) < 72, np.zeros(100, dtype=bool)
    covered = []
    for seed in range(300):
        study = SimulatedStudy(truth, nothing, nothing, np.random.default_rng(seed))
        study.add_runs([np.arange(100)])
        study.judge_to_target(0.15)
        covered += study.covered()
    assert np.mean(covered) == pytest.approx(coverage.exact_coverage(100, 72, 0.15), abs=0.025)


@needs_real_data
def test_a_target_saves_most_judgements_on_published_lists():
    published = judging_cost.read_published(REAL_DATA / "nyt-small", top=500)
    judged, covered = judging_cost.simulate(published, 0.05, range(20))
    assert 3 * 500 / judged.mean() >= 4
    assert covered.mean() >= 0.9
