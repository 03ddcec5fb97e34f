"""Changing a study on the way, through the services, the admin and the command."""

import pytest
from django.core.management import CommandError
from django.urls import reverse

from annotation.judging.answers import member_of
from annotation.judging.cost import cost_of
from annotation.judging.design import Design
from annotation.judging.lists import judged_lists
from annotation.judging.models import Invitation, Study
from annotation.judging.queue import claim_next
from annotation.judging.studies import add_runs, close_study, set_paused
from annotation.reports.report import build_report
from modeling.errors import InputError
from tests.acts import act, answer, both_answer, judge_truthfully, queue_of, task_of, work_through


@pytest.fixture
def late(make_run):
    return make_run("late", [11, 10, 9, 8, 1, 0], selecting="visited")


@pytest.fixture
def admin(client_of, researcher):
    return client_of(researcher)


def change(admin, study, name, **form):
    response = admin.post(reverse(f"admin:judging_study_{name}", args=[study.pk]), form)
    study.refresh_from_db()
    return response


def test_a_late_run_brings_only_its_new_items(study, late, first, second):
    for user in first, second:
        work_through(study, user)
    add_runs(study, [late])
    assert member_of(study, first).to_answer == 4
    for user in first, second:
        heads = {task.item.head for task in work_through(study, user)}
        assert heads == {"Person8", "Person9", "Person10", "Person11"}
    assert [row["manual"] for row in build_report(study)["precision"]] == [4 / 6, 4 / 6]
    with pytest.raises(InputError, match="already"):
        add_runs(study, [late])


def test_neither_place_nor_number_marks_out_a_late_runs_items(make_study, late, first, second):
    came_last = numbered_last = 0
    for seed in range(8):
        study = make_study(f"seed {seed}", seed=seed, fresh=True)
        before = set(queue_of(study))
        add_runs(study, [late])
        came_last += before.isdisjoint(queue_of(study)[-4:])
        numbered_last += before.isdisjoint(sorted(queue_of(study))[-4:])
    assert came_last == numbered_last == 0


def test_a_late_run_in_a_selector_study_gets_the_same_sample(make_study, run, late):
    together = make_study("together", [run, late], kind="selector", sample=4)
    apart = make_study("apart", [run], kind="selector", sample=4)
    add_runs(apart, [late])

    def items(study):
        keys = dict(study.tasks.values_list("pk", "item__key"))
        lists = judged_lists(study).items()
        return {name: sorted((keys[e.task], e.decision or 0) for e in rows) for name, rows in lists}

    assert items(apart) == items(together)


def test_a_queue_that_inherits_does_not_begin_with_the_earlier_disputes(make_study):
    began_with_it = 0
    for seed in range(10):
        earlier = make_study(f"earlier {seed}", top=12, seed=seed, fresh=True)
        disputed, settled = (earlier.tasks.get(pk=each) for each in queue_of(earlier)[:2])
        for task, verdict in (disputed, "no"), (settled, "yes"):
            both_answer(earlier, task.item.head.removeprefix("Person"), "yes", verdict)
        later = make_study(f"later {seed}", top=12, seed=seed)
        began_with_it += later.tasks.filter(state="open").earliest("position").item == disputed.item
    assert began_with_it <= 3


def test_a_report_says_when_it_inherits_a_researchers_answers(make_study, researcher, first):
    both_answer(make_study(annotators=[researcher, first]), 0, "yes", "yes")
    caveats = build_report(make_study("later"))["caveats"]
    assert caveats == ["A researcher annotated 1 inherited item."]


def test_a_pause_stops_answers_but_not_discussion(study, first, client_of):
    dispute = both_answer(study, 0, "yes", "no")
    set_paused(study, True)
    assert claim_next(member_of(study, first)) is None
    assert "is paused" in client_of(first).get(reverse("desk", args=[study.pk])).text
    with pytest.raises(InputError, match="is paused"):
        answer(study, first, task_of(study, 1), "yes")
    act(client_of(first), dispute, "discuss", "no")
    assert dispute.verdict == "no"
    set_paused(study, False)
    assert len(work_through(study, first)) == 5


def test_the_cost_counts_shared_and_settled_items_once(study, run, late):
    both_answer(study, 0, "yes", "yes")
    cost = cost_of([run, late], Design(top=6))
    assert cost[:5] == (12, 10, 1, 9, 18)
    assert (cost.hours, cost.pace_measured) == (18 * 20 / 3600, False)
    study.members.update(answered=100, pace=10)
    assert cost_of([run, late], Design(top=6, fresh=True)).hours == 20 * 10 / 3600


def test_the_admin_opens_a_study_of_the_selected_runs(admin, run, late):
    chosen = {"action": "open_study", "_selected_action": [run.pk, late.pk]}
    page = admin.post(reverse("admin:experiments_run_changelist"), chosen, follow=True)
    assert page.text.count(" checked") == 2

    form = {"runs": [run.pk, late.pk], "kind": "facts", "scope": "all", "test_set": "full"}
    form |= {"top": 6, "seed": 0, "name": "invited", "target": 5}
    assert admin.post(reverse("admin:judging_study_cost"), form).context["cost"].items == 10
    assert "from 1 to" in admin.post(reverse("admin:judging_study_cost"), form | {"top": 0}).text
    add = reverse("admin:judging_study_add")
    assert "at least two" in admin.post(add, form | {"invitations": 1}).text
    assert admin.post(add, form | {"invitations": 2}, follow=True).text.count("/join/") == 2
    assert Study.objects.get().target == 0.05


def test_the_admin_makes_each_change(admin, study, late, first, second, outsider):
    change(admin, study, "runs", runs=[late.pk])
    change(admin, study, "annotators", leaving=[second.pk], joining=[outsider.pk])
    change(admin, study, "settings", target=10, adjudicator=second.pk)
    change(admin, study, "invite")
    change(admin, study, "withdraw", invitation=Invitation.objects.get().pk)
    change(admin, study, "pause")
    assert (study.status, study.target, study.adjudicator) == ("paused", 0.1, second)
    assert study.tasks.count() == 10
    assert {each.user for each in study.members.filter(left_at=None)} == {first, outsider}
    assert "/join/" not in admin.get(reverse("admin:judging_study_change", args=[study.pk])).text
    change(admin, study, "resume")
    assert study.status == "open"


def test_a_closed_study_and_its_report_take_no_change(admin, study, late, outsider):
    judge_truthfully(study)
    close_study(study)
    before = build_report(study)
    forms = {"runs": {"runs": [late.pk]}, "annotators": {"joining": [outsider.pk]}}
    for name in "runs", "annotators", "settings", "invite", "pause":
        assert "is closed" in change(admin, study, name, **forms.get(name, {})).text
    assert build_report(study) == before


def test_the_command_makes_all_of_its_changes_or_none(command, study, late, outsider):
    changes = "--add-runs", "late", "--add-annotators", "outsider", "--invite", 2, "--paused"
    with pytest.raises(CommandError, match="A target is from"):
        command("change_study", "study", *changes, "--target", 5)
    assert (study.runs.count(), study.members.count()) == (1, 2)
    printed = command("change_study", "study", *changes)
    assert (printed["status"], len(printed["invitations"])) == ("paused", 2)
    assert (study.runs.count(), study.members.count()) == (2, 3)
