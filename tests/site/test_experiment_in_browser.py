"""From the form to a finished table and a study, with a real worker."""

import pytest
from playwright.sync_api import expect

from tests.samples import births, write_files
from tests.site.batch import run_together
from tests.site.pages import PHONE, faults

pytestmark = pytest.mark.browser


def test_a_researcher_compares_two_methods(project, sign_in, tmp_path):
    paths = write_files(tmp_path, train=births(range(100, 140)), test=births(range(12)))
    account, _ = run_together(
        project,
        ("add_user", "lead", "--role", "researcher"),
        ("import_corpus", "c", "--train", paths["train"], "--test", paths["test"]),
    )

    with project.serving("serve") as site:
        page = sign_in(site["address"], "lead", account["password"])
        page.goto("/admin/experiments/experiment/add/")
        page.get_by_label("Name").fill("two")
        page.get_by_label("Seeds").fill("1")
        page.get_by_label("Settings:").fill("epochs=1 filters=4")
        page.get_by_label("Configurations").fill("att\nAverage: ave")
        assert faults(page) == []
        page.get_by_role("button", name="Start").click()
        expect(page.get_by_text("Runs finished: 2 of 2")).to_be_visible(timeout=90_000)
        expect(page.locator("svg.plot .series")).to_have_count(2)
        assert faults(page) == []

        phone = sign_in(site["address"], "lead", account["password"], **PHONE)
        phone.goto(page.url)
        phone.get_by_text("Runs", exact=True).last.click()
        assert faults(phone) == []

        page.get_by_role("link", name="Open a study of its runs").click()
        expect(page.locator("input[name=runs]:checked")).to_have_count(2)
