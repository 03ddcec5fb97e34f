"""An account's own pages and the API's docs, under the content security policy."""

import pytest
from playwright.sync_api import expect

from tests.site.pages import faults

pytestmark = pytest.mark.browser


def choose_password(page, password):
    assert faults(page) == []
    page.get_by_label("New password", exact=True).fill(password)
    page.get_by_label("The new password again").fill(password)
    page.get_by_role("button", name="Set the password").click()
    expect(page.get_by_role("status")).to_have_text("Your new password is set.")


def test_a_password_is_changed_and_reset_and_the_docs_call_the_api(project, sign_in):
    password = project.run("add_user", "lead", "--role", "researcher")["password"]
    with project.serving("serve", "--no-worker") as site:
        page = sign_in(site["address"], "lead", password)
        page.get_by_role("button", name="lead").click()
        page.get_by_role("link", name="Change password").click()
        page.get_by_label("Old password").fill(password)
        choose_password(page, "a password of my own")

        page.goto("/admin/auth/user/")
        page.locator(".action-select").check()
        page.locator("select[name=action]").select_option(label="Make password reset links")
        page.get_by_role("button", name="Run").click()
        link = page.get_by_label("lead", exact=True).input_value()
        page.context.clear_cookies()
        page.goto(link)
        choose_password(page, "one that I will remember")

        page.goto("/api/docs/")
        page.get_by_text("Show whose token this is").click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table")).to_contain_text('"lead"')
