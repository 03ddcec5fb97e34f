import re

import pytest
from django.core.management import CommandError
from django.urls import reverse

from dsre_app.api.models import Token
from dsre_app.api.tokens import owner_of


def key_on(page):
    return next(iter(re.findall(r'value="(dsre_[^"]+)"', page.text)), None)


def test_the_page_makes_replaces_and_revokes_only_ones_own(first, second, client_of, command):
    others = command("api_token", second)["token"]
    client, page = client_of(first), reverse("api_token")
    assert "You have no token" in client.get(page).text
    old = key_on(client.post(page, {"issue": ""}))
    assert owner_of(old) == first
    assert key_on(client.get(page)) is None
    new = key_on(client.post(page, {"issue": ""}))
    assert (owner_of(old), owner_of(new)) == (None, first)
    client.post(page, {"revoke": ""})
    assert (owner_of(new), owner_of(others)) == (None, second)


def test_the_database_holds_nothing_that_works_as_a_key(first, command):
    key = command("api_token", first)["token"]
    assert key not in str(Token.objects.values().get())
    assert owner_of(Token.objects.get().digest) is None


def test_a_token_ends_with_its_account_or_on_command(first, second, command):
    keys = [command("api_token", user)["token"] for user in (first, second)]
    first.is_active = False
    first.save()
    assert command("api_token", second, "--revoke") == {"user": "second", "token": None}
    assert [owner_of(key) for key in keys] == [None, None]
    with pytest.raises(CommandError, match="no active account"):
        command("api_token", first)
