"""Whole runs, through `train`."""

import functools
import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch

from modeling.config import METHODS, RunConfig
from modeling.config.registry import WITHOUT_EXTRAS
from modeling.encoders.base import Sentences
from modeling.methods.ave import Average
from modeling.metrics import split_auc
from modeling.predictions import Decision
from modeling.training.events import TrainingError
from modeling.training.model import Model
from modeling.training.prediction import predict
from modeling.training.run import train
from modeling.training.vectors import SkipGram
from tests.extractors.corpora import (
    CUES,
    make_corpus,
    notes,
    of_kind,
    planted_rows,
    row,
    run,
    small_config,
)

every_method = pytest.mark.parametrize("method", METHODS)


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("vectors")


@pytest.fixture(scope="module")
def small_run(planted, cache, tmp_path_factory):
    """A method's predictions and folder with seed 1, which other runs are compared with."""

    @functools.cache
    def of(method):
        folder = tmp_path_factory.mktemp(method)
        return run(planted, small_config(method), folder, cache=cache)[0], folder

    return of


def assert_same(first, second):
    np.testing.assert_array_equal(first.scores, second.scores)
    np.testing.assert_array_equal(first.decisions, second.decisions)


def untimed_epochs(events):
    return [event | {"seconds": None} for event in of_kind(events, "epoch")]


@pytest.mark.parametrize(
    ("method", "encoder"), [*product(WITHOUT_EXTRAS, [None]), ("pu", "cnn"), ("att", "lstm")]
)
def test_defaults_learn_a_planted_signal(planted, cache, tmp_path, method, encoder):
    test = planted.test

    predictions, _ = run(planted, RunConfig.build(method, encoder, 1, {}), tmp_path, cache=cache)

    assert split_auc(test, planted.relations, predictions.scores) > 0.9
    assert (predictions.decisions is not None) == METHODS[method].selects
    if METHODS[method].selects:
        sentences, labels = test.labels[test.labels[:, 1] > 0].T
        kept = predictions.decisions[sentences, labels] != Decision.UNLABELED
        right = np.array([bool({*test.texts[s].split()} & {*CUES.values()}) for s in sentences])
        assert kept[right].mean() > 0.9
        if method == "pu":  # An ablation need not tell the two apart.
            assert kept[~right].mean() < 0.5


@every_method
def test_the_seed_alone_decides_the_scores(planted, small_run, cache, tmp_path, method):
    first, _ = small_run(method)
    again, other = (
        run(planted, small_config(method, seed), tmp_path, cache=cache)[0] for seed in (1, 2)
    )

    assert_same(first, again)
    assert not np.array_equal(first.scores, other.scores)


@pytest.fixture(scope="module")
def scrambled(tmp_path_factory):
    rng = random.Random(0)
    test = planted_rows(range(10_000, 10_080))
    test = [each | {"relation": rng.choice(["NA", "unseen", *CUES])} for each in test]
    folder = tmp_path_factory.mktemp("scrambled")
    return make_corpus(folder, train=planted_rows(range(300)), test=test)


@every_method
def test_scrambled_test_labels_change_nothing(scrambled, small_run, cache, tmp_path, method):
    honest, _ = small_run(method)

    blind, _ = run(scrambled, small_config(method), tmp_path, cache=cache)

    assert_same(honest, blind)


@every_method
def test_a_saved_model_scores_a_bag_alike_in_any_company(planted, small_run, method):
    predictions, folder = small_run(method)
    model = Model.open(folder)

    assert model.config.method_settings == small_config(method).method_settings
    assert model.words == list(planted.words)[: len(model.words)]
    test = model.in_own_words(planted.test, planted.words)
    assert_same(predict(model.extractor, test, model.config), predictions)
    for pair in range(0, test.pair_count, 7):
        alone = predict(model.extractor, test.take(np.array([pair])), model.config)
        np.testing.assert_allclose(alone.scores[0], predictions.scores[pair], rtol=1e-4)


@pytest.mark.parametrize(
    ("method", "last_epoch"), [*product(METHODS, [3]), *product(["pu", "gan"], [1, 4])]
)
def test_a_resumed_run_equals_an_unbroken_one(planted, cache, tmp_path, method, last_epoch):
    config = small_config(method, epochs=4)
    options = {"cache": cache, "checkpoints": tmp_path / "checkpoints"}

    def interrupt(event):
        if event.get("epoch") == last_epoch:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train(planted, config, tmp_path, device="cpu", report=interrupt, **options)
    resumed, events = run(planted, config, tmp_path, **options)

    unbroken, unbroken_events = run(planted, config, tmp_path, cache=cache)
    assert_same(resumed, unbroken)
    assert untimed_epochs(events) == untimed_epochs(unbroken_events)
    assert {"event": "log", "message": f"Resuming after epoch {last_epoch}."} in events


def test_another_runs_checkpoint_is_refused(planted, cache, tmp_path):
    run(planted, small_config("ave", seed=1), tmp_path, cache=cache, checkpoints=tmp_path)

    with pytest.raises(TrainingError, match="other settings"):
        run(planted, small_config("ave", seed=2), tmp_path, cache=cache, checkpoints=tmp_path)


def test_a_checkpoint_of_the_same_text_with_other_labels_is_refused(planted, cache, tmp_path):
    run(planted, small_config("ave"), tmp_path, cache=cache, checkpoints=tmp_path)
    labels = planted.train.labels.copy()
    labels[:, 1] = labels[::-1, 1]
    relabelled = replace(planted, train=replace(planted.train, labels=labels))

    with pytest.raises(TrainingError, match="another corpus"):
        run(relabelled, small_config("ave"), tmp_path, cache=cache, checkpoints=tmp_path)


def test_the_best_epoch_after_warm_up_is_kept(planted, cache, tmp_path, monkeypatch):
    aucs, dev_scores = iter([0.9, 0.5, 0.7, 0.6]), []

    def scripted_auc(split, relations, scores):
        dev_scores.append(scores)
        return next(aucs)

    monkeypatch.setattr("modeling.training.run.split_auc", scripted_auc)
    config = small_config("pu", epochs=4, warmup_share=0.25)

    predictions, events = run(replace(planted, dev=planted.test), config, tmp_path)

    assert "Epoch 3 of 4 was kept" in notes(events)
    np.testing.assert_array_equal(predictions.scores, dev_scores[2])


@pytest.mark.parametrize(("method", "sign"), [("pu", "selector_loss"), ("gan", "generator_norm")])
def test_a_single_epoch_reaches_the_methods_own_step(planted, cache, tmp_path, method, sign):
    config = small_config(method, epochs=1, warmup_share=0.9, batch_size=500, min_epoch_batches=1)

    _, events = run(planted, config, tmp_path, cache=cache)

    [epoch] = of_kind(events, "epoch")
    assert epoch["diagnostics"][sign] > 0


@every_method
@pytest.mark.parametrize(
    ("pairs", "relations"),
    [(8, ("NA", *CUES)), (8, tuple(CUES)), (8, ("born_in",)), (1, ("born_in",))],
    ids=["a dozen rows", "no NA", "one relation", "one pair"],
)
def test_tiny_corpora_train(cache, tmp_path, method, pairs, relations):
    corpus = make_corpus(tmp_path, train=planted_rows(range(pairs), relations))

    predictions, events = run(corpus, small_config(method), tmp_path, cache=cache)

    assert predictions.scores.shape == (80, corpus.trained_relations)
    assert np.isfinite(predictions.scores).all()
    assert [event["dev_auc"] for event in of_kind(events, "epoch")] == [None, None]
    assert "The last epoch was kept" in notes(events)


@pytest.fixture(scope="module")
def huge_bags(tmp_path_factory):
    def huge_bag(pair):
        rng = random.Random(pair)
        return [row(pair, "born_in", rng, cue=f"cue{number}") for number in range(10_000)]

    rows = {"train": planted_rows(range(8)) + huge_bag(9), "test": huge_bag(10)}
    return make_corpus(tmp_path_factory.mktemp("huge"), **rows)


@every_method
def test_a_huge_bag_is_encoded_within_the_token_budget(huge_bags, cache, tmp_path, method):
    config = small_config(method, batch_tokens=2000, max_bag_size=10_000)
    encoded = []

    def watch(module, inputs):
        if inputs and isinstance(inputs[0], Sentences):
            encoded.append(len(inputs[0].words))
        elif isinstance(module, torch.nn.Embedding) and method == "passage":
            encoded.append(inputs[0].numel())

    with torch.nn.modules.module.register_module_forward_pre_hook(watch):
        predictions, _ = run(huge_bags, config, tmp_path, cache=cache)

    assert huge_bags.test.bag_sizes.tolist() == [10_000]
    assert max(encoded) <= 2000
    assert np.isfinite(predictions.scores).all()


@pytest.mark.parametrize("method", [name for name in METHODS if "cnn" in METHODS[name].encoders])
def test_a_loss_that_is_not_finite_stops_the_run(planted, tmp_path, monkeypatch, method):
    monkeypatch.setattr(SkipGram, "vectors", lambda *_: np.full((5, 8), np.nan, dtype=np.float32))

    with pytest.raises(TrainingError, match="not finite"):
        run(planted, small_config(method), tmp_path)
    assert not list(tmp_path.iterdir())


def test_scores_that_are_not_finite_are_refused(planted):
    config = small_config("ave")
    model = Model.create(config, planted.relations, [], torch.full([1, 8], torch.nan))

    with pytest.raises(TrainingError, match="a score is not finite"):
        predict(model.extractor, planted.test, config)


def test_running_out_of_memory_is_explained(planted, cache, tmp_path, monkeypatch):
    monkeypatch.setattr(Average, "learn", lambda *_: torch.empty(2**60, dtype=torch.uint8))

    with pytest.raises(TrainingError, match="Out of memory"):
        run(planted, small_config("ave"), tmp_path, cache=cache)


@pytest.mark.parametrize("files", [{}, {"train": planted_rows(range(20), ["NA"])}])
def test_a_corpus_without_training_facts_is_refused(tmp_path, files):
    corpus = make_corpus(tmp_path, **files)

    with pytest.raises(TrainingError, match="nothing to learn"):
        run(corpus, small_config("gan"), tmp_path)


def test_word_vectors_are_repeatable_cached_and_blind_to_the_test_text(planted, tmp_path):
    settings = small_config("ave").encoder_settings
    other_test = make_corpus(tmp_path, train=planted_rows(range(300)), test=planted_rows([999]))
    first, cached = [], []

    vectors = SkipGram(planted, settings, tmp_path / "cache").vectors(first.append)

    for again in (
        SkipGram(other_test, settings, None).vectors(first.append),
        SkipGram(planted, settings, tmp_path / "cache").vectors(cached.append),
    ):
        np.testing.assert_array_equal(again, vectors)
    assert first
    assert not cached
