"""Wrong passwords, new passwords, and what ends with them."""

import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.hashers import make_password
from django.db import connection
from django.db.models import F
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.judging.members import invite
from dsre_app.api.tokens import issue_token, owner_of

OLD, NEW = "the old password", "a much newer one"
CHOICE = {"new_password1": NEW, "new_password2": NEW}
LOCKED = 429
_VISITOR = Client()  # A new one would list all static files again.


@pytest.fixture(autouse=True)
def _passwords(first, second, researcher):
    for user in first, second, researcher:
        user.set_password(OLD)
        user.save()


def sign_in(user, password, page="login", address="192.0.2.1", **headers):
    form = {"username": user.username, "password": password}
    _VISITOR.cookies.clear()
    return _VISITOR.post(reverse(page), form, headers=headers, REMOTE_ADDR=address).status_code


def lock(user, **how):
    return [sign_in(user, "wrong", **how) for _ in range(5)]


def is_signed_in(client):
    return client.get("/").status_code == 200


def reset(client, link):
    return client.post(client.get(link).url, CHOICE)


def act(client, action, user):
    form = {"action": action, "_selected_action": user.pk}
    return client.post(reverse("admin:auth_user_changelist"), form, follow=True)


@pytest.mark.parametrize("page", ["login", "admin:login"])
def test_five_wrong_passwords_lock_both_doors(researcher, page):
    assert lock(researcher, page=page) == [200] * 4 + [LOCKED]
    assert {sign_in(researcher, OLD, each) for each in ("login", "admin:login")} == {LOCKED}
    assert sign_in(researcher, OLD, x_forwarded_for="192.0.2.9", user_agent="Other") == LOCKED


def test_a_lock_spares_colleagues_other_addresses_and_open_sessions(first, second, client_of):
    working = client_of(first)
    lock(first)
    assert sign_in(second, OLD) == sign_in(first, OLD, address="192.0.2.2") == 302
    assert is_signed_in(working)
    assert sign_in(first, OLD) == LOCKED


def test_a_lock_ends_on_time_however_often_it_is_tried(first):
    lock(first)
    for status in LOCKED, 200:
        AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=6))
        assert sign_in(first, "wrong") == status
    assert sign_in(first, OLD) == 302


@pytest.mark.parametrize(
    ("one", "alike", "other"),
    [
        ("2001:db8::1", "2001:db8::2", "2001:db8:1::1"),
        ("::ffff:192.0.2.1", "192.0.2.1", "::ffff:192.0.2.2"),
        ("unknown", "", "192.0.2.1"),
    ],
)
def test_one_machines_addresses_count_together(first, one, alike, other):
    lock(first, address=one)
    assert [sign_in(first, OLD, address=each) for each in (alike, other)] == [LOCKED, 302]


def test_guesses_at_the_old_password_count_and_are_not_stored(researcher, client_of):
    client, page = client_of(researcher), reverse("password_change")
    for _ in range(5):
        client.post(page, CHOICE | {"old_password": "a guess"})
    assert client.post(page, CHOICE | {"old_password": OLD}).status_code == LOCKED
    assert client.post(reverse("admin:password_change"), CHOICE | {"old_password": OLD}).url == page
    assert not re.search(f"a guess|{NEW}", str(AccessAttempt.objects.values().get()))
    assert sign_in(researcher, OLD) == 302


def test_judging_asks_nothing_of_the_throttle(study, first, client_of):
    client = client_of(first)
    with CaptureQueriesContext(connection) as queries:
        assert client.get(reverse("desk", args=[study.pk])).status_code == 200
    assert not [query for query in queries if "axes" in query["sql"]]


def test_a_change_ends_other_sessions_and_the_token(first, second, client_of):
    here, elsewhere = client_of(first), client_of(first)
    keys = [issue_token(user) for user in (first, second)]
    here.post(reverse("password_change"), CHOICE | {"old_password": OLD})
    assert (is_signed_in(here), is_signed_in(elsewhere)) == (True, False)
    assert [owner_of(key) for key in keys] == [None, second]
    assert (sign_in(first, OLD), sign_in(first, NEW)) == (200, 302)


def test_a_stronger_hash_of_the_same_password_keeps_the_token(first, settings):
    first.password = make_password(OLD, salt="short")
    first.save()
    key = issue_token(first)
    assert sign_in(first, OLD) == 302
    assert owner_of(key).password != first.password


def test_a_reset_link_works_once_and_lets_a_locked_user_in(first, researcher, client_of):
    thief, key = client_of(first), issue_token(first)
    lock(first, address="127.0.0.1")
    page = act(client_of(researcher), "make_reset_links", first)
    [link] = re.findall(r'value="(http[^"]+)"', page.text)
    owner = Client()
    assert reset(owner, link).url == "/"
    assert (is_signed_in(owner), is_signed_in(thief), owner_of(key)) == (True, False, None)
    assert "no longer works" in Client().get(link).text
    assert sign_in(first, NEW, address="127.0.0.1") == 302


def test_a_reset_link_ends_with_time_or_its_account(first, second, command, settings):
    links = [command("reset_link", user)["link"] for user in (first, second)]
    first.is_active = False
    first.save()
    assert [Client().get(link).status_code for link in links] == [200, 302]
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert "no longer works" in Client().get(links[1]).text


def test_activating_an_account_again_brings_back_no_session_or_token(first, second, client_of):
    own, others, key = client_of(first), client_of(second), issue_token(first)
    for first.is_active in False, True:
        first.save()
    assert (is_signed_in(own), is_signed_in(others), owner_of(key)) == (False, True, None)
    assert sign_in(first, OLD) == 302


def test_a_researcher_revokes_anyones_token(first, second, researcher, client_of):
    keys = [issue_token(user) for user in (first, second)]
    assert act(client_of(researcher), "revoke_tokens", first).status_code == 200
    assert [owner_of(key) for key in keys] == [None, second]


def test_a_secret_address_is_no_referrer(study):
    page = Client().get(reverse("join", args=[invite(study).secret]))
    assert page["Referrer-Policy"] == "strict-origin"
