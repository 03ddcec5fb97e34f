"""From the corpus page to a download and a bag, on a desktop and a phone."""

import pytest
from playwright.sync_api import expect

from tests.samples import births, write_files
from tests.site.batch import run_together
from tests.site.pages import PHONE, faults

pytestmark = pytest.mark.browser


def test_a_researcher_finds_a_bag(project, sign_in, tmp_path):
    (tmp_path / "p.csv").write_text("head,tail,relation,score\nPerson2,Town2,born_in,0.75\n")
    account, *_ = run_together(
        project,
        ("add_user", "lead", "--role", "researcher"),
        ("import_corpus", "c", "--test", write_files(tmp_path, test=births(range(4)))["test"]),
        ("import_run", "c", tmp_path / "p.csv", "--name", "theirs"),
    )

    with project.serving("serve", "--no-worker") as site:
        for device in {}, PHONE:
            page = sign_in(site["address"], "lead", account["password"], **device)
            page.goto("/admin/experiments/corpus/1/change/")
            with page.expect_download() as download:
                page.get_by_role("link", name="test", exact=True).click()
            assert len(download.value.path().read_text().splitlines()) == 8
            page.get_by_role("link", name="Browse").click()
            page.get_by_label("Text").fill("WROTE")
            page.get_by_role("button", name="Search").click()
            expect(page.locator("mark.match")).to_have_text(["wrote"])
            assert faults(page) == []
            page.get_by_role("link", name="Person2 → Town2", exact=True).click()
            expect(page.get_by_role("cell", name="0.7500 rank 1")).to_be_visible()
            assert faults(page) == []
