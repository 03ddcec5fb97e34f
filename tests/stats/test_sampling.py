import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import betabinom, fisher_exact, hypergeom
from statsmodels.stats.multitest import multipletests

from annotation.stats.proportions import Tally
from annotation.stats.sampling import estimate, prefix_length, strata_of
from annotation.stats.significance import holm, p_value
from benchmarks.simulation import Item


def item(right, cohort, sampled=False, gold=False):
    return Item(right, cohort, sampled, gold)


def cohort(right=0, wrong=0, pending=0, beyond=0, name=0):
    sample = [True] * right + [False] * wrong + [None] * pending
    return [item(each, name, True) for each in sample] + [item(None, name)] * beyond


counts = st.integers(0, 60)
verdicts, cohorts = st.sampled_from([True, False, None]), st.sampled_from([None, 0, 1])
standings = st.lists(st.builds(Item, verdicts, cohorts, st.booleans(), st.booleans()), max_size=60)


@given(st.integers(1, 60), counts, st.integers(0, 5), st.integers(0, 2000))
def test_one_cohort_has_the_exact_hypergeometric_interval(right, wrong, pending, beyond):
    drawn = right + wrong + pending
    size = drawn + beyond
    totals = np.arange(size + 1)
    low = totals[hypergeom.sf(right - 1, size, totals, drawn) > 0.025 - 1e-10].min()
    high = totals[hypergeom.cdf(right + pending, size, totals, drawn) > 0.025 - 1e-10].max()
    found = estimate(strata_of(cohort(right, wrong, pending, beyond)))
    assert (found.low, found.high, found.sampled) == (low / size, high / size, drawn)


@given(standings, st.booleans())
def test_an_interval_holds_its_estimate_and_lies_within_the_hard_bounds(items, by_gold):
    whole = Tally.of(each.right for each in items)
    found = estimate(strata_of(items, by_gold=by_gold))
    if found:
        assert whole.bounds[0] <= found.low <= found.value <= found.high <= whole.bounds[1]
    else:
        assert whole.share is None
        assert all(each.right is None for each in items if each.sampled and each.cohort is not None)


def test_inherited_verdicts_are_known_and_say_nothing_of_the_rest():
    rest = cohort(right=10, wrong=10, beyond=80)
    alone = estimate(strata_of(rest))
    found = estimate(strata_of(rest + [item(True, None)] * 100))
    assert found[:3] == pytest.approx([(1 + each) / 2 for each in alone[:3]])
    assert found.sampled == 20


def test_verdicts_beyond_the_prefix_only_bound_the_interval():
    plain = estimate(strata_of(cohort(right=10, wrong=10, beyond=80)))
    picked = estimate(strata_of(cohort(right=10, wrong=10, beyond=45) + [item(True, 0)] * 35))
    assert plain.low < picked.low == 0.45
    assert (picked.value, picked.high) == (plain.value, plain.high)


def test_each_cohort_counts_by_its_size_and_not_by_its_sample():
    items = cohort(right=80, beyond=20) + cohort(wrong=10, beyond=90, name=1)
    assert estimate(strata_of(items)).value == 0.5


@pytest.mark.parametrize(
    ("queue", "length"),
    [("", 0), ("...", 0), ("xx.x..", 4), ("x" + "." * 19 + "x", 21), ("x" + "." * 20 + "xx", 1)],
)
def test_the_prefix_ends_before_the_first_long_gap(queue, length):
    assert prefix_length(range(len(queue)), [each == "x" for each in queue]) == length


@pytest.mark.parametrize(
    ("start", "rest", "length"),
    [(30, "....x" * 9, 30), (30, ".xx" * 9, 30), (30, ".xxxxxxxxx" * 3, 60), (5, ".x" * 9, 23)],
)
def test_items_picked_after_an_unbroken_start_are_beyond_the_prefix(start, rest, length):
    queue = "x" * start + rest
    assert prefix_length(range(len(queue)), [each == "x" for each in queue]) == length


def test_a_look_ends_the_prefix_unless_the_cohort_is_finished():
    positions = [0.1, 0.2, 0.3, 0.4]
    assert prefix_length(positions, [True, True, True, False], look=0.25) == 2
    assert prefix_length(positions, [True] * 4, look=0.25) == 4


def test_melding_against_a_sum_of_scipys_beta_binomials():
    strata = [(30, 10, 200), (4, 11, 90)]
    items = [each for name, (r, w, b) in enumerate(strata) for each in cohort(r, w, 0, b, name)]
    unseen = np.convolve(*(betabinom.pmf(range(b + 1), b, r, w + 1) for r, w, b in strata))
    assert estimate(strata_of(items)).low == (34 + np.argmax(unseen.cumsum() > 0.025)) / len(items)


@given(st.integers(1, 60), st.data())
def test_settled_groups_get_fishers_exact_test_whatever_their_cohorts(size, data):
    one, other = (data.draw(st.integers(0, size)) for _ in range(2))
    first = cohort(right=one) + cohort(wrong=size - one, name=None)
    second = cohort(right=other, wrong=size - other, name=1)
    expected = fisher_exact([[one, size - one], [other, size - other]]).pvalue
    assert p_value(strata_of(first), strata_of(second)) == pytest.approx(expected)


def test_pending_items_give_the_largest_p_of_any_outcome():
    def p(first, second):
        return p_value(strata_of(cohort(*first)), strata_of(cohort(*second)))

    outcomes = [p((20 + a, 5 - a), (8 + b, 17 - b)) for a in range(4) for b in range(3)]
    assert p((20, 2, 3), (8, 15, 2)) == pytest.approx(max(outcomes))


def test_a_cohort_that_is_judged_further_does_not_outweigh_the_others():
    # Both are half right. Pooling the first's samples would give 100 of 110.
    first = cohort(right=100, name=None) + cohort(wrong=10, beyond=90)
    assert p_value(strata_of(first), strata_of(cohort(50, 50, beyond=100))) == 1


def test_holm_against_statsmodels():
    p_values = [0.04, 0.001, 0.6, 0.011, 0.011, 0.9, 0.039]
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])
