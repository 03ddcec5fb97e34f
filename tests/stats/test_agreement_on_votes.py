"""Real raters' votes, against other libraries' measures."""

import csv
from collections import Counter, defaultdict
from itertools import combinations

import pytest
from nltk.metrics.agreement import AnnotationTask
from sklearn.metrics import cohen_kappa_score

from annotation.stats.agreement import cohens_kappa, krippendorffs_alpha
from tests.samples import REAL_DATA, needs_real_data

pytestmark = needs_real_data


@pytest.fixture(scope="module")
def votes():
    by_item = defaultdict(dict)
    with (REAL_DATA / "votes" / "google_education_degree.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            by_item[row["item"]][row["rater"]] = row["verdict"]
    return by_item


def test_alpha_for_changing_pairs_against_nltk(votes):
    pairs = {item: list(of.items())[:2] for item, of in votes.items() if len(of) > 1}
    task = AnnotationTask([(rater, item, vote) for item in pairs for rater, vote in pairs[item]])
    confusion = Counter((one, other) for (_, one), (_, other) in pairs.values())
    assert confusion.total() > 1000
    assert krippendorffs_alpha(confusion) == pytest.approx(task.alpha(), abs=1e-12)


def test_kappa_for_the_busiest_pairs_against_scikit_learn(votes):
    by_pair = defaultdict(list)
    for of_item in votes.values():
        for one, other in combinations(sorted(of_item), 2):
            by_pair[one, other].append((of_item[one], of_item[other]))
    for answers in sorted(by_pair.values(), key=len)[-10:]:
        expected = cohen_kappa_score(*zip(*answers, strict=True))
        assert cohens_kappa(Counter(answers)) == pytest.approx(expected, abs=1e-12)
