from modeling.config.presets import PRESETS
from modeling.experiments.models import Experiment
from tests.trials import finish_all


def test_a_preset_can_be_sent_back_as_own_configurations(lead, corpus):
    presets = lead.rows("presets/")
    assert [preset["name"] for preset in presets] == list(PRESETS)
    first = lead.post("experiments/", corpus=corpus.pk, name="a", preset=presets[0]["name"])
    own = lead.post(
        "experiments/", corpus=corpus.pk, name="b", configurations=presets[0]["configurations"]
    )
    assert (own["runs"], own["run_count"], own["lacks_worker"]) == (first["runs"], 9, True)


def test_a_cross_validated_grid_from_start_to_report(lead, corpus):
    grid = {"method": "att", "settings": {"dropout": [0.1, 0.2], "epochs": 2}}
    body = {"corpus": corpus.pk, "name": "g", "grid": grid, "cross_validate": True, "seeds": [5]}
    started = lead.send("POST", "experiments/", body)
    address = started["Location"]
    assert (started.status_code, started.json()["run_count"]) == (202, 7)
    assert lead.post(f"{address}cancel/")["state"] == "cancelled"
    assert lead.post(f"{address}retry/")["state"] == "running"
    for _ in "folds", "winner":
        finish_all(Experiment.objects.get(), lambda run: {"dev_auc": run.settings["dropout"]})
    [row] = lead.rows(f"experiments/?corpus={corpus.pk}")
    assert (row["state"], row["finished_count"], row["fraction"]) == ("done", 7, 1)
    assert lead.get(f"{address}report/")["experiment"]["chosen"] == "att dropout=0.2"
    assert "Chosen: att dropout=0.2" in lead.send("GET", f"{address}downloads/report.md/").text
    runs = lead.get(f"{address}report/")["runs"]
    assert all(bool(lead.get(f"runs/{r['id']}/")["held_out"]) != r["tuning"] for r in runs)
    assert lead.refusal("GET", f"runs/{runs[0]['id']}/corrected/")[0] == 422


def test_a_bad_configuration_is_named(lead, corpus):
    given = [{"method": "att"}, {"method": "ave", "settings": {"epochs": 0}}]
    body = {"corpus": corpus.pk, "name": "x", "configurations": given}
    status, why = lead.refusal("POST", "experiments/", **body)
    assert (status, why.startswith("Configuration 2: epochs must be")) == (422, True)
    assert lead.rows("experiments/") == []
