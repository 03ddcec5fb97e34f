from uuid import uuid4
from xml.etree import ElementTree

import pytest
from django.db import IntegrityError, transaction
from django.db.models import F
from django.test import Client
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from annotation.judging.answers import member_of
from annotation.judging.models import Judgement, Seat
from annotation.judging.queue import CLAIM_LASTS, claim_next
from modeling.errors import InputError
from modeling.experiments.templatetags.display import highlighted
from tests.acts import answer, both_answer, queue_of, submit, task_of


def history(task):
    return list(task.history.values_list("kind", "verdict"))


def test_an_annotator_works_through_the_queue(study, first, client_of):
    client = client_of(first)
    page, seen = client.get(reverse("desk", args=[study.pk])), []
    while seat := page.context["seat"]:
        seen.append(seat.task_id)
        page = submit(client, study, seat.task_id, "yes", milliseconds=1500, note="Clear")
    assert seen == queue_of(study)
    assert "6 of 6 answered" in page.text
    assert "You have judged every item" in page.text
    assert set(Judgement.objects.values_list("user", "milliseconds", "note")) == {
        (first.pk, 1500, "Clear")
    }


def test_back_reopens_the_last_answer_and_history_keeps_both(study, first, client_of):
    client = client_of(first)
    task = client.get(reverse("desk", args=[study.pk])).context["seat"].task
    second_task = submit(client, study, task.pk, "yes").context["seat"].task
    submit(client, study, second_task.pk, "no")

    def back(*start):
        return client.get(reverse("back", args=[study.pk, *start]), follow=True).context["seat"]

    assert [back().task, back(second_task.pk).task, back(task.pk).task] == [second_task, task, task]
    assert back(second_task.pk).answer == "yes"
    assert "2 of 6 answered" in submit(client, study, task.pk, "no").text
    assert history(task) == [("answer", "yes"), ("revision", "no")]


def test_a_repeated_submit_stores_one_answer_even_after_a_revision(study, first, client_of):
    client, task, token = client_of(first), task_of(study, 0), uuid4()
    for verdict, its_token in ("yes", token), ("yes", token), ("no", uuid4()), ("yes", token):
        assert submit(client, study, task.pk, verdict, token=its_token).status_code == 200
    assert history(task) == [("answer", "yes"), ("revision", "no")]


def test_changes_of_mind_on_one_form_all_count(study, first, client_of):
    client, task, token = client_of(first), task_of(study, 0), uuid4()
    for verdict in "yes", "no", "yes":
        submit(client, study, task.pk, verdict, token=token)
    assert task.seats.get().answer == "yes"


def test_a_stale_tab_does_not_overwrite_an_answer(study, first, client_of):
    client, task, tab = client_of(first), task_of(study, 0), {"token": uuid4(), "replaces": ""}
    for verdict in "no", "yes":  # The reply to the first was lost.
        submit(client, study, task.pk, verdict, note="Kept", **tab)
    assert "elsewhere" in submit(client, study, task.pk, "no", replaces="").text
    assert task.seats.values_list("answer", "note").get() == ("yes", "Kept")
    assert submit(client, study, task.pk, "no", replaces="yes").status_code == 200


@pytest.mark.parametrize(
    "fields", [{"verdict": ""}, {"verdict": "maybe"}, {"verdict": "yes", "note": "x" * 5001}]
)
def test_a_bad_submit_is_refused(study, first, client_of, fields):
    assert submit(client_of(first), study, task_of(study, 0).pk, **fields).status_code == 409
    assert not Judgement.objects.exists()


def test_a_signed_out_submit_fails_visibly(study):
    assert submit(Client(), study, task_of(study, 0).pk, "yes").status_code == 401


@pytest.mark.parametrize(
    ("verdicts", "state", "verdict"),
    [
        (["yes"], "open", ""),
        (["yes", "yes"], "settled", "yes"),
        (["no", "no"], "settled", "no"),
        (["yes", "no"], "disputed", ""),
        (["yes", "unsure"], "disputed", ""),
        (["unsure", "unsure"], "disputed", ""),
    ],
)
def test_only_two_equal_decisive_answers_settle(study, verdicts, state, verdict):
    task = both_answer(study, 0, *verdicts)
    assert (task.state, task.verdict) == (state, verdict)


def test_there_is_no_third_answer(make_study, first, second, outsider):
    study = make_study(annotators=[first, second, outsider])
    task = both_answer(study, 0, "yes", "no")
    with pytest.raises(InputError, match="no further answer"):
        answer(study, outsider, task, "yes")
    third, open_task = member_of(study, outsider), both_answer(study, 1, "yes")
    for seat in (
        Seat(task=task, member=third, number=2),
        Seat(task=task, member=third, number=3),
        Seat(task=open_task, member=member_of(study, first), number=2),
    ):
        with pytest.raises(IntegrityError), transaction.atomic():
            seat.save()


def test_an_abandoned_claim_expires(make_study, first, second, outsider, client_of):
    study = make_study(annotators=[first, second, outsider], top=1)
    task = claim_next(member_of(study, first)).task
    answer(study, second, task, "yes")
    desk = reverse("desk", args=[study.pk])
    assert "Others hold the last 1 item" in client_of(outsider).get(desk).text
    assert "You have judged every item" in client_of(second).get(desk).text
    Seat.objects.update(claimed_at=F("claimed_at") - CLAIM_LASTS)
    assert claim_next(member_of(study, second)) is None
    assert claim_next(member_of(study, outsider)).task == task


def test_a_revision_or_an_answer_out_of_turn_keeps_the_item_on_the_desk(study, first, client_of):
    client, (one, two, *_, last) = client_of(first), queue_of(study)
    client.get(reverse("desk", args=[study.pk]))
    for task, verdict in (one, "yes"), (one, "no"), (last, "yes"):
        assert submit(client, study, task, verdict).context["seat"].task_id == two


def test_the_supporting_sentence_is_optional_and_goes_only_with_a_yes(study, first, client_of):
    client, task = client_of(first), task_of(study, 0)
    for verdict, support in ("yes", ""), ("yes", 2), ("no", 2):
        assert submit(client, study, task.pk, verdict, support=support).status_code == 200
    assert list(task.history.values_list("support", flat=True)) == [None, 2, None]
    assert "no sentence 3" in submit(client, study, task.pk, "yes", support=3).text


def test_time_left_follows_the_pace_and_ignores_a_break(study, first, client_of):
    client = client_of(first)
    for task, seconds in zip(queue_of(study), (10, 20, 3600), strict=False):
        page = submit(client, study, task, "yes", milliseconds=seconds * 1000)
    assert "3 of 6 answered · about 45 s left" in page.text


def test_the_list_of_ones_own_answers(study, first, client_of):
    both_answer(study, 0, "yes", "unsure")
    both_answer(study, 1, "unsure", "no")

    def listed(**query):
        page = client_of(first).get(reverse("own_answers", args=[study.pk]), query)
        return [(seat.task.item.head, seat.answer) for seat in page.context["page"]]

    assert listed() == [("Person1", "unsure"), ("Person0", "yes")]
    assert listed(answer="unsure") == [("Person1", "unsure")]


@pytest.mark.parametrize("number", [0, 7, 10**18 - 1, 2**63, 10**40])
def test_a_number_that_names_nothing_is_no_server_error(study, first, client_of, number):
    client, here = client_of(first), f"/studies/{study.pk}"
    pages = f"desk/{number}/", f"desk/{number}/back/", f"items/{number}/"
    for address in f"/studies/{study.pk + 1 + number}/desk/", *(f"{here}/{p}" for p in pages):
        assert client.get(address).status_code == 404
    form = {"verdict": "yes", "token": uuid4()}
    assert client.post(f"{here}/desk/{number}/", form).status_code in (404, 409)
    assert client.get(f"{here}/inbox/", {"q": number}).status_code == 200


@given(st.text(st.sampled_from("a <&😀生é\u0301\u200d"), min_size=1), st.data())
def test_highlights_are_exact_whatever_the_script(text, data):
    ends = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = {"head": data.draw(ends), "tail": data.draw(ends)}
    shown = ElementTree.fromstring(f"<p>{highlighted({'text': text, **spans})}</p>")
    assert "".join(shown.itertext()) == text
    for role, (start, end) in spans.items():
        assert "".join(m.text for m in shown if role in m.get("class")) == text[start:end]
