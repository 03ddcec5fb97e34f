import subprocess
import sys
from pathlib import Path

import pytest

from modeling.config import METHODS, RunConfig, describe_settings
from modeling.config.presets import PRESETS, published
from modeling.errors import InputError


@pytest.mark.parametrize(
    ("method", "encoder"), [(name, each) for name in METHODS for each in METHODS[name].encoders]
)
def test_described_defaults_are_valid_and_round_trip(method, encoder):
    settings = describe_settings(method, encoder)
    config = RunConfig.build(method, encoder, 7, {})

    assert [(each.name, each.default) for each in settings] == list(config.values().items())
    assert all(each.help for each in settings)
    assert RunConfig.build(method, encoder, 7, config.values()) == config
    assert RunConfig.from_record(config.record()) == config


def test_the_published_settings_are_the_papers():
    shared = {"word_size": 50, "position_size": 5, "filters": 230, "filter_width": 3}
    shared |= {"batch_size": 50, "dropout": 0.5, "learning_rate": 0.001}
    he = shared | {"alpha": 0.7, "beta": 0.1}
    li = shared | {"discriminator_steps": 2, "generator_steps": 1, "encoder_steps": 2}
    li |= {"weight_decay": 0.0001}

    assert he.items() <= published("", "pu").with_seed(0).values().items()
    assert li.items() <= published("", "gan").with_seed(0).values().items()


@pytest.mark.parametrize("method", METHODS)
def test_every_default_that_departs_from_a_paper_is_undone_as_published(method):
    settings = describe_settings(method, METHODS[method].encoders[0])

    assert {each.name for each in settings if "The paper" in each.help} == {
        *METHODS[method].published
    }


def test_a_model_stored_before_an_extension_scores_without_it():
    record = RunConfig.build("pu", "pcnn", 0, {}).record()
    del record["settings"]["whole_bag_share"]

    expected = RunConfig.build("pu", "pcnn", 0, {"whole_bag_share": 0})
    assert RunConfig.from_record(record) == expected != RunConfig.build("pu", "pcnn", 0, {})


@pytest.mark.parametrize("preset", PRESETS.values(), ids=PRESETS)
def test_a_preset_has_distinct_systems_and_makes_claims_about_them(preset):
    labels = {each.label for each in preset.configurations}
    configs = {each.with_seed(1) for each in preset.configurations}

    assert len(labels) == len(configs) == len(preset.configurations)
    assert {label for claim in preset.claims for label in claim} == labels


def test_text_and_typed_values_give_the_same_config():
    typed = RunConfig.build("pu", "cnn", 3, {"epochs": 2, "alpha": 1, "filters": 8})
    text = RunConfig.build("pu", "cnn", "3", {"epochs": " 2", "alpha": "1e0", "filters": "8"})

    assert typed == text
    assert isinstance(typed.values()["alpha"], float)


@pytest.mark.parametrize(
    ("method", "encoder", "seed", "overrides", "message"),
    [
        ("svm", "pcnn", 0, {}, "Unknown method 'svm'. Choose from: pu, gan, passage, att"),
        ("pu", "rnn", 0, {}, "Unknown encoder 'rnn'. Choose from: pcnn, cnn"),
        ("att", "pcnn", 0, {"alpha": 0.5}, "Unknown setting 'alpha'. Choose from: epochs, "),
        ("pu-comb", "pcnn", 0, {"beta": 0.5}, "Unknown setting 'beta'"),
        ("pu", "pcnn", -1, {}, "seed must be a whole number from 0"),
        ("pu", "pcnn", 2**64, {}, "seed must be a whole number from 0"),
        *[
            ("pu", "pcnn", 0, {"epochs": value}, "epochs must be a whole number from 1")
            for value in (0, 2.5, "many", "", True, None)
        ],
        *[
            ("pu", "pcnn", 0, {"alpha": value}, "alpha must be a number from 0 to 1")
            for value in (1.5, "nan", float("inf"), "0,5", [1])
        ],
    ],
)
def test_bad_input_is_named(method, encoder, seed, overrides, message):
    with pytest.raises(InputError, match=message):
        RunConfig.build(method, encoder, seed, overrides)


def test_config_imports_nothing_heavy():
    code = "import sys, modeling.config; print({'torch', 'numpy', 'django'} & set(sys.modules))"
    root = Path(__file__).parents[2]

    assert subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True) == "set()\n"
