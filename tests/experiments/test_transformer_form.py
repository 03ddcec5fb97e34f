"""Starting a transformer's run, with and without the optional extra."""

import pytest
from django.core.management import CommandError
from django.urls import reverse

from modeling.config.transformer import DEFAULT_MODEL
from modeling.experiments.models import Run

ADVICE = "pip install"


@pytest.fixture
def without_the_extra(monkeypatch):
    monkeypatch.setattr("modeling.config.transformer.find_spec", lambda name: None)


@pytest.fixture
def submit(client_of, researcher, corpus):
    def submit(**fields):
        given = {"corpus": corpus.pk, "name": "r", "method": "att", "seed": 0} | fields
        return client_of(researcher).post(reverse("admin:experiments_run_add"), given)

    return submit


@pytest.mark.parametrize(("typed", "stored"), [("Org/Name", "Org/Name"), ("", DEFAULT_MODEL)])
def test_the_form_takes_a_model(submit, typed, stored):
    submit(encoder="transformer", model=typed)

    assert Run.objects.get().settings["model"] == stored


def test_without_the_extra_the_form_says_how_to_install_it(
    without_the_extra, client_of, researcher, submit
):
    def form(method):
        page = client_of(researcher).get(reverse("admin:experiments_run_add"), {"method": method})
        return page.text

    assert ADVICE in form("passage")
    assert ADVICE not in form("att")
    assert ADVICE in submit(encoder="transformer").text
    assert not Run.objects.exists()


def test_without_the_extra_a_command_stores_nothing(without_the_extra, command, corpus):
    with pytest.raises(CommandError, match=ADVICE):
        command("train", corpus.name, "--method", "passage", "--name", "r")
    assert not Run.objects.exists()
