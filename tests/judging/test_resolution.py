from uuid import uuid4

import pytest
from django.urls import reverse

from annotation.judging.answers import member_of
from annotation.judging.queue import claim_next
from modeling.errors import InputError
from tests.acts import act, answer, both_answer, judge_truthfully, task_of


@pytest.fixture
def dispute(study):
    return both_answer(study, 0, "yes", "no")


def locked(study, user):
    seats = member_of(study, user).seats.filter(locked=True)
    return sorted(seats.values_list("task__item__head", flat=True))


def test_the_inbox_locks_the_viewers_compared_answers(study, dispute, first, second, client_of):
    agreed, alone = both_answer(study, 1, "yes", "yes"), both_answer(study, 2, "yes")
    client_of(first).get(reverse("desk", args=[study.pk]))
    assert locked(study, first) == []

    assert "second: <strong>no" in client_of(first).get(reverse("inbox", args=[study.pk])).text
    assert (locked(study, first), locked(study, second)) == (["Person0", "Person1"], [])
    with pytest.raises(InputError, match="locked"):
        answer(study, first, agreed, "no")
    assert answer(study, first, agreed, "yes").history.count() == 2
    assert answer(study, first, alone, "no").history.count() == 2


@pytest.mark.parametrize("page", ["report", "admin:judging_study_change"])
def test_counts_lock_a_researcher_who_annotates(make_study, researcher, second, client_of, page):
    study = make_study(annotators=[researcher, second])
    both_answer(study, 0, "yes", "no")
    client_of(researcher).get(reverse(page, args=[study.pk]))
    assert locked(study, researcher) == ["Person0"]


def test_a_refusal_that_tells_the_outcome_locks_too(study, first, client_of):
    task = both_answer(study, 0, "yes", "yes")
    assert "settled as “yes”" in act(client_of(first), task, "discuss", "no").text
    assert locked(study, first) == ["Person0"]


def test_a_decision_that_comes_too_late_keeps_its_reason(study, researcher, client_of):
    task = both_answer(study, 0, "yes", "yes")
    act(client_of(researcher), task, "decide", "yes", "It says so")
    assert (task.basis, task.history.last().note) == ("agreement", "It says so")


def test_discussion_settles_when_stances_meet(study, dispute, first, second, client_of):
    token = uuid4()
    for _ in range(2):
        act(client_of(first), dispute, "discuss", note="It says <b>born</b>.", token=token)
    thread = client_of(second).get(reverse("thread", args=[study.pk, dispute.pk]))
    assert thread.text.count("It says &lt;b&gt;born&lt;/b&gt;.") == 1
    act(client_of(second), dispute, "discuss", "unsure")
    assert dispute.state == "disputed"
    act(client_of(second), dispute, "discuss", "yes")
    assert (dispute.verdict, dispute.basis) == ("yes", "discussion")
    assert list(dispute.seats.order_by("member").values_list("answer", flat=True)) == ["yes", "no"]
    assert act(client_of(first), dispute, "discuss", "no").status_code == 409


def test_only_the_adjudicator_or_a_researcher_decides(make_study, first, outsider, client_of):
    study = make_study(adjudicator=outsider)
    task = both_answer(study, 0, "yes", "no")
    assert act(client_of(first), task, "decide", "yes").status_code == 409
    assert act(client_of(outsider), task, "decide", "unsure").status_code == 409
    assert act(client_of(outsider), both_answer(study, 1, "no"), "decide", "no").status_code == 409
    act(client_of(outsider), task, "decide", "no")
    assert (task.verdict, task.basis) == ("no", "adjudication")


def test_a_late_revision_does_not_undo_a_decision(study, dispute, researcher, second, client_of):
    act(client_of(researcher), dispute, "decide", "no")
    assert answer(study, second, dispute, "yes").verdict == "no"


def test_reopening_needs_a_researcher_a_reason_and_then_both_stances(
    study, researcher, first, second, client_of
):
    task = both_answer(study, 0, "yes", "yes")
    assert act(client_of(first), task, "reopen", note="Hmm").status_code == 409
    assert act(client_of(researcher), task, "reopen").status_code == 409
    act(client_of(researcher), task, "reopen", note="Another Town0?")
    act(client_of(first), task, "discuss", "yes")
    assert (task.state, task.verdict) == ("disputed", "")
    act(client_of(second), task, "discuss", "yes")
    assert task.verdict == "yes"
    kinds = list(task.history.values_list("kind", flat=True))
    assert kinds == ["answer", "answer", "reopening", "stance", "stance"]


def test_a_reopened_inherited_item_joins_the_queue(study, make_study, researcher, first, client_of):
    both_answer(study, 0, "yes", "yes")
    later = make_study("later")
    member = member_of(later, first)
    while seat := claim_next(member):
        answer(later, first, seat.task, "no")
    judge_truthfully(study)
    act(client_of(researcher), task_of(later, 0), "reopen", note="Check again")
    assert claim_next(member).task == task_of(later, 0)
