"""The methods that move false positives to NA before `att` is trained."""

import random

import numpy as np
import pytest
import torch

from modeling.config import RunConfig
from modeling.methods import att_rl, dsgan
from modeling.methods.cleaner import chances, fit_logistic
from modeling.methods.creation import create_extractor
from modeling.training import run as running
from modeling.training.batches import Bags
from modeling.training.cleaning import moved_to_na
from tests.extractors.corpora import CUES, make_corpus, notes, row, run, small_config

every_cleaner = pytest.mark.parametrize("method", ["att-rl", "dsgan"])


def cleaner(method, **settings):
    return create_extractor(RunConfig.build(method, None, 0, settings), 2, torch.zeros(2, 2))


def with_ones(values):
    return np.column_stack([values, np.ones(len(values))])


@pytest.fixture(scope="module")
def mislabelled(tmp_path_factory):
    """A fifth of the positive pairs have no sentence that states their relation."""
    rng, relations = random.Random(0), ["NA", "born_in", "NA", "works_for"]
    rows = [
        row(pair, relations[pair % 4], rng, CUES.get(relations[pair % 4]) if pair % 5 else None)
        for pair in range(400)
    ]
    return make_corpus(tmp_path_factory.mktemp("mislabelled"), train=rows)


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("vectors")


@pytest.fixture
def cleaning(mislabelled, cache, tmp_path, monkeypatch):
    """The texts that a run's epochs see as NA though the corpus does not, and the run's notes."""

    def cleaning(method, **settings):
        seen = []
        fit = running._fit
        quick = {"epochs": 1, "pretraining_share": 4, "learning_rate": 0.02, "cleaner_size": 4}
        with monkeypatch.context() as patch:
            patch.setattr(running, "_fit", lambda *given: (seen.append(given[1]), fit(*given)))
            config = small_config(method, **quick | {"cleaning_rounds": 5} | settings)
            _, events = run(mislabelled, config, tmp_path, cache=cache)
        bags = seen[0].labeled.bags
        moved = (bags.labels == 0) & bags.split.positive[bags.pairs]
        return [bags.split.texts[each] for each in bags.sentences[moved]], notes(events)

    return cleaning


@every_cleaner
def test_wrong_labels_are_moved_and_right_ones_are_not(cleaning, method):
    moved, noted = cleaning(method)

    right = [text for text in moved if {*text.split()} & {*CUES.values()}]
    assert len(moved) - len(right) > 20  # of 40, less those of the development split
    assert len(right) <= 3
    assert f"lost their label: {len(moved)}, with {len(moved)} sentences" in noted


@pytest.mark.parametrize(
    "change", [{"pretraining_share": 1}, {"cleaned_relations": 1}, {"cleaner_size": 1}], ids=str
)
def test_each_setting_of_the_preparation_changes_what_is_moved(cleaning, change):
    assert cleaning("dsgan", **change)[0] != cleaning("dsgan")[0]


@pytest.mark.parametrize(
    ("method", "change"),
    [
        ("att-rl", {"cleaning_rounds": 1}),
        ("att-rl", {"cleaning_rate": 0}),
        ("dsgan", {"cleaning_rounds": 1}),
        ("dsgan", {"cleaning_rate": 0}),
        ("dsgan", {"discriminator_rate": 0}),
    ],
    ids=str,
)
def test_each_setting_of_the_search_changes_what_is_rejected(method, change):
    points = np.random.default_rng(0).standard_normal((900, 4))
    points[:240, 0] += 2

    usual, changed = (
        cleaner(method, **settings).reject(
            with_ones(points[:300]), with_ones(points[300:]), np.random.default_rng(0)
        )
        for settings in ({}, change)
    )

    assert (usual != changed).any()


def test_a_pair_becomes_one_na_bag_only_if_it_loses_every_label():
    pairs, labels = np.array([0, 0, 1, 1, 2]), np.array([1, 2, 1, 2, 1])
    bags = Bags(None, np.array([0, 1, 1, 2, 2, 3]), np.array([0, 2, 3, 4, 5, 6]), pairs, labels)

    moved = moved_to_na(bags, np.array([True, True, True, False, False]))

    assert (moved.pairs.tolist(), moved.labels.tolist()) == ([0, 1, 2], [0, 2, 1])
    assert (moved.sentences.tolist(), moved.offsets.tolist()) == ([0, 1, 2, 3], [0, 2, 3, 4])


def test_a_logistic_model_counts_both_sets_alike_whatever_their_sizes():
    positives, negatives = np.ones((1000, 1)), np.ones((5000, 1))

    even, trusting = (fit_logistic(positives, negatives, weight) for weight in (1, 3))

    assert chances(positives, even)[0] == pytest.approx(0.5)
    assert chances(positives, trusting)[0] == pytest.approx(0.75, abs=0.001)


@pytest.mark.parametrize(("quota", "removed"), [(1, [1, 0, 1, 0]), (0.25, [0, 0, 1, 0])])
def test_the_policy_sees_the_mean_of_those_removed_and_keeps_to_its_quota(quota, removed):
    # Log-odds of keeping: -2, then -0.5 + 1, then -4 + 1, then -1 + 1.5.
    episode = att_rl.play(np.array([1, -0.5]), np.array([[-2], [-0.5], [-4], [-1]]), quota)

    assert episode.states[:, 1].tolist() == [0, -2, -2, -3]
    assert episode.removed.tolist() == removed


def test_only_removals_that_changed_are_credited():
    last, now = (
        att_rl.Episode(np.eye(4), np.array(removed, dtype=bool))
        for removed in ([1, 1, 0, 0], [1, 0, 1, 0])
    )

    assert att_rl.credit(np.zeros(4), now, last).tolist() == [0, 0.5, -0.5, 0]


def test_removing_false_positives_raises_the_validation_f1():
    wrong = np.arange(36) >= 27
    positives, negatives = with_ones(np.where(wrong, -1, 1)), with_ones(np.full(36, -1))

    # Of the 12 positives held aside, the 3 wrong ones are missed.
    assert att_rl.validation_f1(positives, wrong & False, negatives) == pytest.approx(18 / 21)
    assert att_rl.validation_f1(positives, wrong, negatives) == 1


def test_the_discriminator_learns_that_the_picks_are_negative():
    picked = np.array([True, True, True, False])

    misled = cleaner("dsgan", discriminator_rate=24).mislead(np.zeros(4), np.eye(4), picked)

    assert misled.tolist() == pytest.approx([-1, -1, -1, 9])  # 24 × ¼ × -½ / 3, and 24 × ¾ × ½


def test_a_generator_that_picks_true_positives_does_the_most_damage():
    part, negatives, axis = with_ones([1, 1, -1, -1]), with_ones([-1]), np.array([1.0, 0])

    right, wrong = (cleaner("dsgan").damage(g, axis, [part], negatives) for g in (axis, -axis))

    assert right > chances(negatives, axis)[0] > wrong
    assert dsgan.rewards(np.log(3) * axis, part[:2], negatives) == pytest.approx([0.75, 0.25])
