from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db.models import F
from django.test import Client
from django.urls import reverse

from annotation.judging.answers import member_of
from annotation.judging.dashboard import annotators_of
from annotation.judging.members import accept, add_member, invite, remove_member, withdraw
from annotation.judging.models import Invitation
from annotation.judging.queue import claim_next
from annotation.judging.studies import close_study
from modeling.errors import InputError
from tests.acts import act, answer, both_answer, submit, task_of, work_through

NEWCOMER = {"username": "new", "password1": "a long phrase", "password2": "a long phrase"}


def link(invitation):
    return reverse("join", args=[invitation.secret])


def test_an_invitation_makes_one_annotator(study):
    address, client = link(invite(study)), Client()
    assert "Join “study”" in Client().get(address).text  # A preview does not use it up.
    assert "too short" in client.post(address, NEWCOMER | {"password1": "a", "password2": "a"}).text
    assert "0 of 4 answered" in client.post(address, NEWCOMER, follow=True).text
    assert not User.objects.get(username="new").is_staff

    assert Client().post(address, NEWCOMER | {"username": "other"}).status_code == 404
    assert not User.objects.filter(username="other").exists()


def test_an_invitation_cannot_take_over_an_account(study):
    page = Client().post(link(invite(study)), NEWCOMER | {"username": "First"})
    assert "already exists" in page.text


def test_the_loser_of_a_race_for_an_invitation_gets_no_account(study, outsider):
    invitation = invite(study)
    seen_by_both = Invitation.objects.get()
    accept(invitation, outsider)
    with pytest.raises(InputError, match="has been used"):
        accept(seen_by_both, User(username="late"))
    assert not User.objects.filter(username="late").exists()


def test_an_account_joins_and_a_member_does_not_use_the_link_up(study, first, outsider, client_of):
    address = link(invite(study))
    for user in first, outsider:
        assert client_of(user).post(address).url == reverse("desk", args=[study.pk])
    assert Invitation.objects.get().accepted_by.user == outsider


def test_an_invitation_ends_when_withdrawn_old_or_its_study_closes(study):
    withdrawn, old, last = (invite(study) for _ in range(3))
    withdraw(withdrawn)
    Invitation.objects.filter(pk=old.pk).update(expires_at=F("expires_at") - timedelta(days=14))
    assert [Client().get(link(i)).status_code for i in (withdrawn, old, last)] == [404, 404, 200]
    close_study(study)
    assert Client().get(link(last)).status_code == 404


def test_a_replacement_takes_over_what_the_leaver_left(study, first, second, outsider, client_of):
    leaver = member_of(study, second)
    done = answer(study, second, claim_next(leaver).task, "yes")
    on_screen = claim_next(leaver).task
    remove_member(leaver)
    add_member(study, outsider)

    assert submit(client_of(second), study, on_screen.pk, "yes").status_code == 404
    assert client_of(second).get(reverse("inbox", args=[study.pk])).status_code == 404
    assert len(work_through(study, first)) == 6
    assert set(work_through(study, outsider)) == set(study.tasks.exclude(pk=done.pk))
    assert not study.tasks.exclude(state="settled").exists()
    assert [(a["user"], a["answered"], a["left"]) for a in annotators_of(study)] == [
        ("first", 6, False),
        ("second", 1, True),
        ("outsider", 5, False),
    ]


def test_a_replacement_has_only_the_leavers_rest_to_do(study, second, outsider):
    for person in range(4):
        both_answer(study, person, "yes", "yes")
    remove_member(member_of(study, second))
    add_member(study, outsider)
    assert [each["share"] for each in annotators_of(study)] == [6, 4, 2]


def test_the_dashboard_compares_blind_answers(study, first, client_of):
    both_answer(study, 0, "yes", "yes")
    act(client_of(first), both_answer(study, 1, "yes", "no"), "discuss", "no")
    both_answer(study, 2, "unsure", "unsure")
    answer(study, first, task_of(study, 3), "no", milliseconds=4000)
    one, other = annotators_of(study)
    counted = ("answered", "yes", "unsure", "compared", "agreed", "pace", "seconds_left")
    assert [one[name] for name in counted] == [4, 2, 1, 3, 2, 4, 8]
    assert [other[name] for name in counted] == [3, 1, 1, 3, 2, None, None]
