"""A setting that is declared but ignored would make an experiment on it meaningless."""

from functools import cache

import pytest

from modeling.config import describe_settings
from tests.extractors.corpora import SMALL, make_corpus, of_kind, planted_rows, run, small_config

# Where half of the default would not yet bind on the planted corpus.
VALUES = {
    "max_bag_size": 1,
    "batch_tokens": 2000,
    "min_epoch_batches": 9,
    "max_tokens": 8,
    "min_word_count": 1,
    "warmup_share": 0.6,
    "weight_decay": 0.1,
    "replay_size": 64,
    "min_unlabeled": 0,
    "generator_steps": 2,
    "position_size": 4,
    "filter_width": 2,
    "fold": 1,
}
OWNERS = {
    s.name: (method, s) for method in ("gan", "pu") for s in describe_settings(method, "pcnn")
}


@pytest.fixture(scope="module")
def long_sentences(tmp_path_factory):
    rows = [each | {"text": each["text"] + " and so on" * 8} for each in planted_rows(range(120))]
    linking_an_na_pair = [{"name": "head0", "description": "Knows tail0."}]
    return make_corpus(tmp_path_factory.mktemp("long"), train=rows, descriptions=linking_an_na_pair)


@pytest.fixture(scope="module")
def outcome(long_sentences, tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")

    @cache
    def of(method, **changed):
        config = small_config(method, **changed)
        predictions, events = run(long_sentences, config, folder, cache=folder)
        return predictions.scores.tolist(), [
            event.get("diagnostics") for event in of_kind(events, "epoch")
        ]

    return of


@pytest.mark.parametrize(("method", "setting"), OWNERS.values(), ids=OWNERS)
def test_each_setting_changes_the_run(outcome, method, setting):
    usual = SMALL.get(setting.name, setting.default)
    other = not usual if setting.type is bool else setting.type(usual / 2)

    assert small_config(method, **{setting.name: usual}) == small_config(method)
    assert outcome(method) != outcome(method, **{setting.name: VALUES.get(setting.name, other)})
