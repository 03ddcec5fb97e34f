"""No deletion takes a judgement with it. Models, admins and routes are found, never listed."""

from contextlib import contextmanager, suppress

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import User
from django.db import IntegrityError, connection, models, transaction
from django.urls import reverse

from annotation.judging.members import invite
from annotation.judging.models import Judgement, Seat, Study
from annotation.reports.report import build_report
from modeling.config import RunConfig
from modeling.errors import InputError
from modeling.experiments.conducting import start_experiment
from modeling.experiments.models import Job, Run
from modeling.experiments.plans import Plan
from modeling.experiments.runs import create_training
from tests.acts import both_answer, judge_truthfully


@pytest.fixture
def researching(client_of, researcher):
    return client_of(researcher)


@pytest.fixture
def project(judged, corpus, make_study):
    """Also a study that inherits from the judged one, an invitation and an experiment."""
    make_study("heir")
    invite(judged)
    start_experiment(corpus, "experiment", Plan(configurations=["att"], seeds=[1]))
    return judged


def answers():
    return list(Judgement.objects.values()), list(Seat.objects.order_by("pk").values())


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def keys_of(model):
    return [field for field in model._meta.fields if field.is_relation]


def test_all_that_a_judgement_depends_on_is_protected():
    """A cascade that reaches a protected row is refused whole, if Django is what runs it."""
    assert {key.remote_field.on_delete for key in keys_of(Judgement)} == {models.PROTECT}
    seen, pending = set(), {Judgement}
    while pending:
        seen.add(model := pending.pop())
        for key in keys_of(model):
            allowed = models.PROTECT, models.RESTRICT, models.CASCADE
            assert key.remote_field.on_delete in allowed or key.name == "created_by", key
            pending |= {key.related_model} - seen
    assert {"study", "item", "guideline", "corpus", "user"} <= {m._meta.model_name for m in seen}


def test_no_other_row_of_any_model_takes_an_answer_with_it(project):
    before = answers()
    for model in set(apps.get_models()) - {Judgement, Seat}:
        for row in model._base_manager.order_by("pk")[:20]:
            with undone(), suppress(IntegrityError):
                row.delete()
                assert answers() == before, model


def test_nothing_in_the_admin_changes_a_judged_study(project, researching):
    before, deleted = (answers(), build_report(project)), set()
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        ids = list(model._base_manager.values_list("pk", flat=True))
        bulk = {"action": "delete_selected", "_selected_action": ids}
        posts = [(reverse(f"{name}_delete", args=[each]), {}) for each in ids]
        for address, form in [*posts, (reverse(f"{name}_changelist"), bulk)]:
            with undone():
                researching.post(address, form | {"post": "yes"})
                connection.check_constraints()
                assert (answers(), build_report(project)) == before, address
                if model._base_manager.count() < len(ids):
                    deleted.add(model._meta.model_name)
    assert deleted >= {"study", "experiment"}


def test_the_api_removes_an_annotator_but_not_their_answers(judged, first, researching):
    before = answers()
    assert researching.delete(f"/api/studies/{judged.pk}/members/first/").status_code == 204
    assert answers() == before


def test_a_name_is_not_taken_from_a_run_in_a_study(judged, run, corpus):
    """Even if its job says that it failed."""
    Job.objects.create(kind="train", run=run, state="failed", arguments={"name": run.name})
    with pytest.raises((InputError, IntegrityError)):
        create_training(corpus, run.name, RunConfig.build("att", None, 0, {}))
    assert Run.objects.get() == run


@pytest.mark.parametrize(
    ("model", "advice"),
    [
        ("auth_user", "Deactivate it instead"),
        ("experiments_corpus", "close it instead"),
        ("experiments_run", "close it instead"),
        ("judging_study", "Close it instead"),
        ("judging_guideline", "Revise it instead"),
    ],
)
def test_a_refusal_says_what_to_do_instead(judged, researching, model, advice):
    kept = apps.get_model(*model.split("_")).objects.order_by("pk").first()
    page = researching.get(reverse(f"admin:{model}_delete", args=[kept.pk]), follow=True).text
    assert advice in page


def test_many_judgements_are_counted_and_not_listed(make_study, first, researching):
    judge_truthfully(make_study(top=12))
    form = {"action": "delete_selected", "_selected_action": [first.pk]}
    page = researching.post(reverse("admin:auth_user_changelist"), form).text
    assert "Judgements: 12" in page
    assert "Deactivate it instead" in page


def test_a_judgement_that_arrives_after_the_check_is_kept(study, researching, monkeypatch):
    both_answer(study, 0, "yes")
    monkeypatch.setattr(type(admin.site._registry[Study]), "has_delete_permission", lambda *_: True)
    address = reverse("admin:judging_study_delete", args=[study.pk])
    assert "Close it instead" in researching.post(address, {"post": "yes"}, follow=True).text
    assert Judgement.objects.count() == 1


def test_researchers_delete_idle_accounts_but_not_their_own(researching, researcher, outsider):
    for user in researcher, outsider:
        form = {"action": "delete_selected", "_selected_action": [user.pk], "post": "yes"}
        researching.post(reverse("admin:auth_user_changelist"), form)
    assert User.objects.get() == researcher
