from collections import Counter
from itertools import permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.proportion import proportion_confint

from annotation.stats.agreement import cohens_kappa, krippendorffs_alpha
from annotation.stats.proportions import Tally, recall_bounds, wilson_interval

answers = st.sampled_from(["yes", "no", "unsure"])
varied_pairs = st.lists(st.tuples(answers, answers), min_size=1, max_size=30).filter(
    lambda pairs: len({each for pair in pairs for each in pair}) > 1
)


@given(varied_pairs)
def test_kappa_against_scikit_learn(pairs):
    assert cohens_kappa(Counter(pairs)) == pytest.approx(
        cohen_kappa_score(*zip(*pairs, strict=True))
    )


@given(varied_pairs)
def test_alpha_against_its_definition(pairs):
    observed = sum(a != b for a, b in pairs) / len(pairs)
    by_chance = [a != b for a, b in permutations([each for pair in pairs for each in pair], 2)]
    expected = sum(by_chance) / len(by_chance)
    assert krippendorffs_alpha(Counter(pairs)) == pytest.approx(1 - observed / expected)


@pytest.mark.parametrize("confusion", [{}, {("yes", "yes"): 9}])
def test_agreement_without_variation_is_undefined(confusion):
    assert (cohens_kappa(confusion), krippendorffs_alpha(confusion)) == (None, None)


@pytest.mark.parametrize(("right", "size"), [(0, 10), (92, 100), (300, 300)])
def test_wilson_against_statsmodels(right, size):
    assert wilson_interval(right, size) == pytest.approx(
        proportion_confint(right, size, method="wilson")
    )


verdicts = st.lists(st.sampled_from([True, False, None]), max_size=4)


@given(verdicts, verdicts)
def test_recall_bounds_are_the_extremes_of_every_outcome(kept, dropped):
    outcomes = product(*([True, False] if v is None else [v] for v in kept + dropped))
    recalls = [sum(outcome[: len(kept)]) / sum(outcome) for outcome in outcomes if any(outcome)]
    expected = (min(recalls), max(recalls)) if recalls else None
    assert recall_bounds(Tally.of(kept), Tally.of(dropped)) == expected
