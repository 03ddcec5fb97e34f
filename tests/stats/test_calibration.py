from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.stats.band import band
from annotation.stats.calibration import Calibration
from annotation.stats.isotonic import falling_curve
from benchmarks.calibration import lists
from benchmarks.calibration.outcomes import simulate
from benchmarks.simulation import Item

KINDS = {
    "y": Item(True, 0, True, False),
    "n": Item(False, 0, True, False),
    "?": Item(None, 0, True, False),
    ".": Item(None, 0, False, False),
    "Y": Item(True, 0, False, False),  # Beyond the prefix.
    "N": Item(False, 0, False, False),
    "i": Item(True, None, False, False),  # Inherited.
    "r": Item(None, None, False, False),  # Inherited and reopened.
    "z": Item(True, 1, True, False),  # Of a later cohort.
    ",": Item(None, 1, False, False),
}


def calibrated(letters, **options):
    return Calibration([KINDS[each] for each in letters], -np.arange(len(letters)), **options)


@pytest.mark.parametrize(("size", "drawn", "risk"), [(16, 4, 0.2), (18, 9, 0.1), (40, 2, 0.3)])
def test_the_band_fails_no_more_often_than_its_risk_over_every_sample(size, drawn, risk):
    """With every item wrong, the walk is as long as it can be."""
    fewest, most = band(size, drawn, drawn, risk)
    missed = np.array(list(combinations(range(size), drawn))) - np.arange(drawn)
    failed = ((missed > most[:-1]) | (missed < fewest[1:])).any(axis=1)
    assert 0.7 * risk < failed.mean() <= risk


def test_a_large_band_spends_its_risk():
    fewest, most = band(3000, 300, 300, 0.05)
    chance = np.random.default_rng(0)
    samples = np.sort([chance.choice(3000, 300, replace=False) for _ in range(5000)])
    missed = samples - np.arange(300)
    failed = ((missed > most[:-1]) | (missed < fewest[1:])).any(axis=1)
    assert failed.mean() == pytest.approx(0.05, abs=0.008)
    assert band(3000, 300, 5, 0.05).most[:6].tolist() == most[:6].tolist()


@pytest.mark.parametrize("scenario", ["prefix", "disputes", "inherited", "picked", "joined_later"])
def test_simulated_exports_reach_the_precision(scenario):
    judging = getattr(lists, scenario)
    borderline = simulate(lists.borderline, judging, 300, range(60))
    gentle = simulate(lists.by_chance(lists.GENTLE), judging, 1000, range(10))
    assert max(borderline.short, borderline.missed) <= 0.05
    assert (gentle.short, gentle.missed) == (0, 0)
    assert gentle.given > 0.3


@settings(max_examples=150)
@given(st.text("yyyy....n?YNirz,", min_size=1, max_size=120), st.floats(0.1, 1))
def test_any_selection_keeps_its_promise_and_a_lower_request_gives_no_less(letters, precision):
    calibration = calibrated(letters, confidence=0.6)
    if (chances := calibration.probabilities) is not None:
        assert np.all(np.diff(chances) <= 1e-12)
        assert 0 < chances[-1] <= chances[0] + 1e-12 < 1
    if not (selection := calibration.longest(precision)):
        assert calibration.best_promise < precision
        assert 0 <= calibration.verdicts_wanted(precision) <= len(letters)
        return
    members = [letters[place] for place in np.flatnonzero(calibration.members(selection))]
    assert len(members) == selection.size
    assert not set(members) & set("nN?r")
    assert sum(map(letters.count, "yYiz")) == selection.confirmed
    assert precision - 1e-9 <= selection.low <= selection.estimate <= selection.high <= 1
    assert selection.low >= selection.confirmed / selection.size - 1e-9
    if selection.unjudged:
        assert calibration.longest(precision / 2).size >= selection.size


def test_only_the_random_sample_vouches_for_unjudged_items():
    assert calibrated("y..." * 100).longest(0.9).unjudged == 300
    for known in "Yi":
        assert calibrated(f"{known}..." * 100).longest(0.9) is None
    assert calibrated("y..." * 100 + "," * 200).longest(0.9).unjudged < 350


def test_a_dispute_weighs_like_a_wrong_item_on_the_lower_end_only():
    wrong, disputed = (calibrated(("y..." * 19 + f"{each}...") * 20).longest(0.8) for each in "n?")
    assert disputed.low == wrong.low
    assert wrong.high < disputed.high == 1


def test_a_poor_start_does_not_end_the_search():
    assert calibrated("n." * 10 + "y." * 500).longest(0.9).cutoff == 1020


def test_confirmed_items_below_the_cutoff_pay_for_nothing_above_it():
    calibration = calibrated("n." * 50 + "i" * 1000)
    assert calibration.longest(0.9) is None
    assert calibration.longest(1).size == 1000


def test_stopping_and_confidence_widen_the_interval():
    letters = ("y..." * 19 + "n...") * 20
    options = {}, {"stoppable": True}, {"confidence": 0.999}
    usual, stoppable, surer = (calibrated(letters, **each).longest(0.8).low for each in options)
    assert usual > stoppable > surer


def test_the_verdicts_wanted_are_about_what_it_takes():
    wanted = calibrated("." * 1000).verdicts_wanted(0.9)

    def supported(count):
        return bool(calibrated(("y" + "." * (1000 // count - 1)) * count).longest(0.9))

    assert (supported(round(wanted * 0.6)), supported(round(wanted * 1.2))) == (False, True)


def test_the_curve_finds_the_chances_and_gives_equal_scores_one_value():
    chance, scores = np.random.default_rng(0), np.linspace(1, 0, 20_000).round(2)
    curve = falling_curve(scores, 1.0 * (chance.random(20_000) < scores**2), np.ones(20_000))
    assert np.abs(curve - scores**2).mean() < 0.015
    assert len(set(zip(scores, curve, strict=True))) == len(set(scores))
