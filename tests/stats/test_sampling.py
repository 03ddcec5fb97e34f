import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact, hypergeom
from statsmodels.stats.multitest import multipletests

from annotation.stats.proportions import Tally
from annotation.stats.sampling import estimate, prefix_length, strata_of
from annotation.stats.significance import holm, p_value


def cohort(right=0, wrong=0, pending=0, beyond=0, name=0):
    sample = [True] * right + [False] * wrong + [None] * pending
    return [(name, True, each) for each in sample] + [(name, False, None)] * beyond


counts = st.integers(0, 60)
standings = st.lists(
    st.tuples(st.sampled_from([None, 0, 1]), st.booleans(), st.sampled_from([True, False, None])),
    max_size=60,
)


@given(st.integers(1, 60), counts, st.integers(0, 5), st.integers(0, 2000))
def test_one_cohort_has_the_exact_hypergeometric_interval(right, wrong, pending, beyond):
    drawn = right + wrong + pending
    size = drawn + beyond
    totals = np.arange(size + 1)
    low = totals[hypergeom.sf(right - 1, size, totals, drawn) > 0.025 - 1e-10].min()
    high = totals[hypergeom.cdf(right + pending, size, totals, drawn) > 0.025 - 1e-10].max()
    found = estimate(strata_of(cohort(right, wrong, pending, beyond)))
    assert (found.low, found.high, found.sampled) == (low / size, high / size, drawn)


@given(standings)
def test_an_interval_holds_its_estimate_and_lies_within_the_hard_bounds(items):
    whole, found = Tally.of(right for _, _, right in items), estimate(strata_of(items))
    if found:
        assert whole.bounds[0] <= found.low <= found.value <= found.high <= whole.bounds[1]
    else:
        assert whole.share is None
        assert all(right is None for name, inside, right in items if inside and name is not None)


def test_inherited_verdicts_are_known_and_say_nothing_of_the_rest():
    rest = cohort(right=10, wrong=10, beyond=80)
    alone = estimate(strata_of(rest))
    found = estimate(strata_of(rest + [(None, False, True)] * 100))
    assert found[:3] == pytest.approx([(1 + each) / 2 for each in alone[:3]])
    assert found.sampled == 20


def test_verdicts_beyond_the_prefix_only_bound_the_interval():
    plain = estimate(strata_of(cohort(right=10, wrong=10, beyond=80)))
    picked = estimate(strata_of(cohort(right=10, wrong=10, beyond=45) + [(0, False, True)] * 35))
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
    assert prefix_length([each == "x" for each in queue]) == length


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


def test_holm_against_statsmodels():
    p_values = [0.04, 0.001, 0.6, 0.011, 0.011, 0.9, 0.039]
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])
