import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.wrong_labels import with_wrong_labels
from modeling.corpus import NA
from modeling.corpus.corrections import Corrections
from modeling.corpus.split import is_among
from modeling.doubts import doubted_facts
from modeling.predictions import TrainingScores
from modeling.training.batches import Bags
from tests.samples import read_rows, row

LABELS = [["a", "a"], ["a", "b"], ["b", "NA"], ["NA", "NA"], ["NA"], ["a"], ["NA"]]
VERDICTS = st.dictionaries(
    st.tuples(st.integers(0, len(LABELS) - 1), st.integers(1, 2)), st.booleans()
)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    train = [
        row(f"H{n}", f"T{n}", label, f"H{n} met T{n} {times} times.")
        for n, labels in enumerate(LABELS)
        for times, label in enumerate(labels)
    ]
    return read_rows(tmp_path_factory.mktemp("small"), train=train, test=[row("A", "B")]).corpus


def as_set(rows):
    return set(map(tuple, rows.tolist()))


def as_rows(facts):
    return np.array(list(facts), dtype=int).reshape(-1, 2)


def corrections_of(verdicts):
    stated = np.array(list(verdicts.values()), dtype=bool)
    return Corrections(as_rows(verdicts), stated, stated)


@settings(max_examples=40)
@given(VERDICTS)
def test_training_bags_follow_the_verdicts_and_nothing_else_changes(small, verdicts):
    corrected = small.corrected(corrections_of(verdicts))
    before, after = small.train, corrected.train

    facts = {fact for fact in {*as_set(before.facts), *verdicts} if verdicts.get(fact, True)}
    assert as_set(after.facts) == facts
    bags = Bags.labeled(after, np.ones(after.pair_count, dtype=bool))
    negatives = {(pair, NA) for pair in range(after.pair_count) if not after.positive[pair]}
    assert set(zip(bags.pairs, bags.labels, strict=True)) == facts | negatives
    assert set(after.labels[:, 0]) == set(range(after.sentence_count))
    changed = [pair for pair, _ in facts ^ as_set(before.facts)]
    old, new = (s.labels[~np.isin(s.pairs_of(s.labels[:, 0]), changed)] for s in (before, after))
    assert old.tolist() == new.tolist()
    assert corrected.test is small.test


@settings(max_examples=30)
@given(VERDICTS, st.integers(0, 100))
def test_doubts_come_likeliest_first_and_pass_over_what_is_settled(small, verdicts, seed):
    train, settled, chance = small.train, corrections_of(verdicts), np.random.default_rng(seed)
    development = chance.random(train.pair_count) < 0.3
    scores = TrainingScores.of(np.log(chance.random((train.pair_count, 3))), development)
    doubted = doubted_facts(train, scores, settled)

    assert development[doubted[:, 0]].tolist() == sorted(development[doubted[:, 0]])
    labelled = is_among(doubted, train.facts)
    for facts, sign in (doubted[labelled], 1), (doubted[~labelled], -1):
        keys = list(zip(development[facts[:, 0]], sign * scores.of_facts(facts), strict=True))
        assert keys == sorted(keys)
    assert as_set(doubted[labelled]) == as_set(train.facts) - set(verdicts)
    positive = small.corrected(settled).train.positive
    for pair in range(train.pair_count):
        askable = set() if positive[pair] else {(pair, 1), (pair, 2)} - set(verdicts)
        asked = doubted[~labelled & (doubted[:, 0] == pair)]
        assert list(scores.of_facts(asked)) == sorted(scores.of_facts(as_rows(askable)))[-1:]


def test_the_simulation_hides_facts_and_adds_false_ones(small):
    true, given = as_set(small.train.facts), as_set(with_wrong_labels(small, 0).train.facts)
    assert len({pair for pair, _ in true - given}) == len(given - true) == 1
