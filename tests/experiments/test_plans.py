import pytest

from modeling.config.presets import PRESETS
from modeling.errors import InputError
from modeling.experiments.models import Experiment, Run
from modeling.experiments.notation import read_settings
from modeling.experiments.plans import Plan
from tests.trials import start


def planned(key, **plan):
    return [each[key] for each in Plan(**plan).draft().configurations]


def test_lines_give_labels_encoders_and_settings():
    plan = {
        "configurations": ["att", "", " Mine: take 2 :  pu  cnn alpha = .55 epochs=4", "ave cnn"],
        "settings": read_settings(["epochs=2 beta=7"]),
    }
    assert planned("label", **plan) == ["att", "Mine: take 2", "ave cnn"]
    assert planned("encoder", **plan) == ["pcnn", "cnn", "cnn"]
    assert planned("changed", **plan) == ["epochs=2", "epochs=4 alpha=0.55 beta=7.0", "epochs=2"]


@pytest.mark.parametrize("preset", PRESETS)
def test_shared_settings_reach_every_configuration_of_a_preset(preset):
    settings = planned("settings", preset=preset, settings={"epochs": "2"})
    assert [each["epochs"] for each in settings] == [2] * len(PRESETS[preset].configurations)


def test_a_shared_setting_overrides_a_presets_own():
    settings = planned("settings", preset="he-figure-3", settings={"sentence_reward": 3})
    assert [each.get("sentence_reward") for each in settings] == [None, 3, 3]


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ({"preset": " He-Figure-5"}, {"preset": "he-figure-5"}),
        (
            {"configurations": ["Mine: PU CNN Alpha=0.5, beta = 1,"]},
            {"configurations": ["Mine: pu cnn alpha=0.5 beta=1"]},
        ),
        ({"grid": "pu alpha=0.5,0.7, beta=0.1,1,"}, {"grid": "pu alpha=0.5,0.7 beta=0.1,1"}),
    ],
)
def test_letter_case_and_commas_between_settings_change_nothing(typed, clean):
    for part in "label", "settings":
        assert planned(part, **typed) == planned(part, **clean)


def test_a_models_name_keeps_its_letter_case():
    grid = "Passage Model=Org/Large,Org/small"

    assert [each["model"] for each in planned("settings", grid=grid)] == ["Org/Large", "Org/small"]
    assert planned("label", grid=grid)[0] == "passage model=Org/Large"


def test_a_grid_is_the_product_of_its_values():
    assert planned("label", grid="pu epochs=2 alpha=0.5, 0.7 beta=0.1,1") == [
        f"pu alpha={alpha} beta={beta}" for alpha in (0.5, 0.7) for beta in (0.1, 1)
    ]


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ({}, "one of the three"),
        ({"preset": "he-figure-3", "grid": "pu alpha=0,1"}, "one of the three"),
        ({"preset": "figure"}, "Choose from: he-figure-3"),
        ({"preset": "he-figure-3", "settings": {"epoch": 2}}, "has the setting 'epoch'"),
        ({"preset": "he-figure-3", "settings": {"alpha": 2}}, r"CNN\+SR: alpha must be"),
        ({"preset": "he-figure-3", "cross_validate": True}, "points of a grid"),
        ({"configurations": ["att", "", "at", "ave x=1"]}, "Line 3: Unknown method .*\nLine 4: "),
        ({"configurations": ["mine att cnn"]}, r"Line 1: Write \[LABEL:\]"),
        ({"configurations": ["att epochs="]}, "Line 1: Write a setting as KEY=VALUE"),
        ({"configurations": ["att epochs=1 epochs=2"]}, "epochs is given twice"),
        ({"configurations": ["att", "att pcnn fold=0"]}, "Line 2: .* same .* “Line 1”"),
        ({"configurations": ["a: att", "a: ave"]}, "Line 2: The label “a”"),
        ({"configurations": [f"{'a' * 101}: att"]}, "100 characters"),
        ({"configurations": [" "]}, "at least one configuration"),
        ({"configurations": ["att"], "seeds": []}, "one seed"),
        ({"configurations": ["att"], "seeds": [1, "01"]}, "seeds must differ"),
        ({"configurations": ["att"], "seeds": ["x"]}, "seed must be a whole number"),
        ({"configurations": ["att", "ave"], "seeds": range(151)}, "302 runs"),
        ({"grid": "att epochs=2"}, "several values"),
        ({"grid": "att epochs=1,0"}, r"Point 2 \(epochs=0\): epochs must be"),
        ({"grid": "att dropout=0.1,0.10"}, "same configuration"),
        ({"grid": "att fold=0,1"}, "development split, which all"),
        ({"grid": "att " + " ".join(f"{k}=1,2" for k in range(60))}, "An experiment may have 300"),
    ],
)
def test_a_bad_plan_says_why(plan, cause):
    with pytest.raises(InputError, match=cause):
        Plan(**plan).draft()


def test_a_refusal_stores_nothing(corpus, storage):
    with pytest.raises(InputError, match="A name is"):
        start(corpus, " ", configurations=["att"])
    corpus.summary["train"]["facts"] = 0
    with pytest.raises(InputError, match="no training sentences"):
        start(corpus, configurations=["att"])
    assert [*Experiment.objects.all(), *Run.objects.all(), *storage.glob("checkpoints/*")] == []
