import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import auc, average_precision_score, f1_score, precision_recall_curve

from benchmarks.shaped import shaped_corpus
from modeling.arrays import sorted_order
from modeling.metrics import evaluate, pr_auc
from modeling.ranking import Ranking
from tests.samples import read_rows, row

RELATIONS = ["NA", "a", "b", "c"]


@pytest.fixture(params=range(3))
def scored(request, tmp_path):
    """A random corpus, its random scores, and which of them are gold."""
    chance = np.random.default_rng(request.param)
    rows = [row(f"H{n}", f"T{n}", r) for n in range(60) for r in chance.choice(RELATIONS, 2)]
    corpus = read_rows(tmp_path, test=rows).corpus
    gold = np.zeros((60, 4), dtype=bool)
    gold[*corpus.test.facts.T] = True
    scores = gold + chance.normal(size=gold.shape) - 9
    return corpus, scores, gold[:, 1:]


def held_out(corpus, scores):
    return evaluate(corpus, Ranking.from_scores(corpus.test, corpus.relations, scores))


def test_hit_miss_hit_miss():
    assert pr_auc(np.array([True, False, True, False]), gold=2) == pytest.approx(7 / 24)


def test_against_scikit_learn(scored):
    corpus, scores, gold = scored
    ours, scores = held_out(corpus, scores)["full"], scores[:, 1:]
    precision, recall, cuts = precision_recall_curve(gold.ravel(), scores.ravel())
    # Its last point is the added one at recall 0.
    assert ours["auc"] == pytest.approx(auc(recall[:-1], precision[:-1]))
    assert ours["average_precision"] == pytest.approx(
        average_precision_score(gold, scores, average="micro")
    )
    assert ours["p_at"]["100"] == gold.ravel()[np.argsort(-scores.ravel())[:100]].mean()
    assert [each["average_precision"] for each in ours["relations"]] == pytest.approx(
        average_precision_score(gold, scores, average=None)
    )
    for average in "micro", "macro":
        best = max(f1_score(gold, scores >= cut, average=average) for cut in cuts)
        assert ours[f"{average}_f1"] == pytest.approx(best)


def test_ties_follow_neither_labels_nor_input_order(tmp_path):
    rows = [row(f"H{n:03}", "T", "a" if n < 200 else "NA") for n in range(400)]
    corpus = read_rows(tmp_path, test=rows).corpus
    ranking = Ranking.from_scores(corpus.test, corpus.relations, np.zeros((400, 2)))
    assert 0.35 < evaluate(corpus, ranking)["full"]["p_at"]["100"] < 0.65
    backwards = ranking.take(slice(None, None, -1)).ordered_by(corpus.test, np.zeros(400))
    assert backwards.pairs.tolist() == ranking.pairs.tolist()


def test_each_population_has_its_own_pairs_and_gold(tmp_path):
    test = [
        row("A", "X", "NA"),  # Suspect, and ranked first.
        row("B", "X", "a"),
        row("C", "X", "a"),
        row("C", "X", "a", "C saw X"),
        row("D", "X", "a", "an unusable row"),
    ]
    descriptions = [{"id": "id:A", "description": "Near X"}]
    corpus = read_rows(tmp_path, test=test, descriptions=descriptions).corpus
    results = held_out(corpus, -np.array([[0.0, 1], [0, 2], [0, 3]]))
    assert {
        name: (r["predictions"], r["gold"], r["p_at"]["100"]) for name, r in results.items()
    } == {
        "full": (3, 3, 2 / 3),
        "filtered": (2, 3, 1),
        "several_sentences": (1, 1, 1),
    }


def test_without_gold_the_scores_are_undefined(tmp_path):
    corpus = read_rows(tmp_path, train=[row("C", "D", "a")], test=[row("A", "B")]).corpus
    assert held_out(corpus, np.zeros((1, 2)))["full"]["auc"] is None


@given(st.lists(st.tuples(st.sampled_from([-1.5, -0.0, 0.0, 2.0]), st.integers(0, 2))))
def test_sorting_by_several_keys_equals_lexsort(rows):
    keys = [*np.array(rows).reshape(-1, 2).T, np.arange(len(rows), dtype=np.uint64)[::-1]]

    assert sorted_order(*keys).tolist() == np.lexsort(keys[::-1]).tolist()


def test_a_score_matrix_is_ranked_as_a_list_of_its_scores_would_be():
    split = shaped_corpus(0.002).test
    values = np.float32([0, -0.0, -1e-40, -1e-8, -0.5, np.nextafter(np.float32(-0.5), 0), -90])
    log_probs = np.random.default_rng(0).choice(values, (split.pair_count, 4))

    ranking = Ranking.from_scores(split, ["NA", "a", "b", "c", "unseen"], log_probs)

    own = log_probs[ranking.pairs, ranking.relations]
    again = ranking.ordered_by(split, -own)
    assert len(ranking) == 3 * split.pair_count
    assert ranking.scores.tolist() == np.exp(own, dtype=np.float64).tolist()
    assert ranking.pairs.tolist() == again.pairs.tolist()
    assert ranking.relations.tolist() == again.relations.tolist()


@given(st.lists(st.booleans()), st.integers(1, 3))
def test_the_area_equals_trapezoids_over_every_rank(hits, missed):
    found, gold = np.cumsum(hits), sum(hits) + missed

    expected = np.trapezoid(found / np.arange(1, len(hits) + 1), found / gold)
    assert pr_auc(np.array(hits, dtype=bool), gold) == pytest.approx(expected)
