"""The main job, in Chromium, with real workers."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.samples import births, is_birth, write_files

pytestmark = pytest.mark.browser


def import_corpus(admin, paths):
    admin.get_by_role("link", name="Admin").click()
    admin.get_by_role("link", name="Import a corpus").click()
    admin.get_by_label("Name").fill("births")
    for role, path in paths.items():
        admin.locator(f"#id_{role}").set_input_files(path)
    admin.get_by_role("button", name="Preview").click()
    expect(admin.locator("#preview mark.head").first).to_contain_text("Person")
    admin.get_by_role("button", name="Import").click()


def train(admin, method):
    admin.goto("/admin/experiments/run/add/")
    admin.get_by_label("Name").fill(method)
    with admin.expect_response(re.compile("method=att")):
        admin.get_by_label("Method").select_option("att")
    expect(admin.locator("#id_alpha")).to_have_count(0)
    with admin.expect_response(re.compile(f"method={method}")):
        admin.get_by_label("Method").select_option(method)
    expect(admin.locator("#id_warmup_share")).to_have_count(1)
    admin.get_by_text("Settings", exact=True).click()
    admin.get_by_label("Epochs").fill("4")
    admin.get_by_role("button", name="Train").click()
    expect(admin.get_by_role("button", name="Cancel")).to_be_visible()
    expect(admin.get_by_role("heading", name="Top predictions")).to_be_visible(timeout=180_000)
    expect(admin.locator(".js-plotly-plot")).to_have_count(3)
    expect(admin.locator(".modebar-btn").first).to_be_attached()
    expect(admin.locator(".modebar-btn[data-title*='share' i]")).to_have_count(0)


def open_study(admin, kind, runs):
    admin.goto("/admin/judging/study/add/")
    admin.get_by_label("Name").fill(kind)
    admin.get_by_label("Kind").select_option(kind)
    for label in (*(f"{run} ({run}," for run in runs), "first", "second"):
        admin.get_by_role("checkbox", name=label).check()
    admin.get_by_label("Top N").fill("12")
    admin.get_by_role("button", name="Open the study").click()
    expect(admin.get_by_text("Waiting for answers")).to_be_visible()


def go_to(page, study, link):
    page.goto("/")
    card = page.locator("section", has=page.get_by_role("heading", name=study))
    card.get_by_role("link", name=link).click()
    page.wait_for_load_state()


def judge(page, study, wrong_about=None):
    """Answers by the sentences on screen. Returns those of each item, with the truth."""
    go_to(page, study, "Judge")
    seen = []
    while page.locator("[data-item]").count():
        item = page.locator("[data-item]").get_attribute("data-item")
        right = is_birth(page.locator(".bag").inner_text())
        seen.append(right)
        slips = page.locator(".claim .head").inner_text() == wrong_about
        page.keyboard.press("y" if right != slips else "n")
        expect(page.locator(f'[data-item="{item}"]')).to_have_count(0)
    expect(page.get_by_text("You have judged every item")).to_be_visible()
    return seen


def exported(admin, study):
    go_to(admin, study, "Report")
    expect(admin.get_by_role("img", name="Precision against recall")).to_be_visible()
    with admin.expect_download() as download:
        admin.get_by_role("link", name="JSON", exact=True).click()
    return json.loads(download.value.path().read_text())


def survive_a_dropped_submit(page):
    go_to(page, "facts", "Judge")
    item = page.locator("[data-item]").get_attribute("data-item")
    key = "y" if is_birth(page.locator(".bag").inner_text()) else "n"

    def store_and_lose_the_reply(route):
        route.fetch()
        route.abort()

    page.route("**/desk/*/", store_and_lose_the_reply, times=1)
    page.keyboard.press(key)
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    expect(page.locator("[data-item]")).to_have_attribute("data-item", item)
    page.keyboard.press(key)
    expect(page.get_by_text("1 of 12 answered")).to_be_visible()
    page.keyboard.press("b")
    expect(page.get_by_text("Answer again to revise it")).to_be_visible()


def test_from_an_upload_to_the_exported_tables(project, sign_in, tmp_path):
    roles = {"lead": "researcher", "first": "annotator", "second": "annotator"}
    accounts = [project.run("add_user", name, "--role", role) for name, role in roles.items()]
    paths = write_files(tmp_path, train=births(range(100, 200)), test=births(range(12)))

    with project.serving("serve", "--no-worker") as site:
        admin, first, second = (
            sign_in(site["address"], a["user"], a["password"]) for a in accounts
        )
        import_corpus(admin, paths)
        expect(admin.get_by_text("No worker is running")).to_be_visible()
        with project.running("worker"):
            expect(admin.get_by_role("heading", name="How the files were read")).to_be_visible()
            train(admin, "pu")
            train(admin, "gan")

        open_study(admin, "facts", ["pu", "gan"])
        survive_a_dropped_submit(first)
        assert len(judge(first, "facts")) == 11
        assert len(judge(second, "facts", wrong_about="Person3")) == 12
        assert exported(admin, "facts")["precision"][0]["bounds"] == [7 / 12, 8 / 12]

        for page in first, second:
            go_to(page, "facts", "Disagreements")
            page.get_by_role("link", name="Person3").click()
            expect(page.get_by_role("heading", name="In dispute")).to_be_visible()
        first.get_by_label("Comment").fill("It says born, does it not?")
        first.get_by_role("button", name="Send").click()
        expect(first.locator("blockquote")).to_have_count(1)
        second.reload()
        expect(second.locator("blockquote")).to_have_text("It says born, does it not?")
        second.keyboard.press("y")
        expect(second.get_by_text("Nothing is in dispute")).to_be_visible()

        # Of the 12 people, the sentences bear out 8 and the knowledge base has 6.
        facts = exported(admin, "facts")
        assert [(r["run"], r["automatic"], r["manual"]) for r in facts["precision"]] == [
            ("pu", 6 / 12, 8 / 12),
            ("gan", 6 / 12, 8 / 12),
        ]
        assert (facts["agreement"]["observed"], facts["agreement"]["kappa"]) == (11 / 12, 14 / 17)

        open_study(admin, "selector", ["pu"])
        assert judge(first, "selector") == judge(second, "selector")
        selector = exported(admin, "selector")
        assert selector["items"]["inheritance"] == 12
        assert selector["selector"][0]["whole_bag"] == 8 / 12
        assert selector["selector"][0]["accuracy"] <= 8 / 12
        assert selector["distant_baseline"]["facts"] == 4 / 6
        assert selector["distant_baseline"]["sentences"] == 4 / 12
        decisions = selector["decisions"][0]
        assert decisions["precision"] * decisions["selected"] == pytest.approx(
            decisions["recall"] * 4
        )


def test_the_demo_is_ready_to_use_and_a_second_run_loses_nothing(empty_project, sign_in):
    project = empty_project
    with project.serving("demo") as demo:
        page = sign_in(demo["address"], "demo-annotator-1", demo["sign_ins"]["demo-annotator-1"])
        before = project.run("report", "demo-facts")
        assert before["simulated"]
        assert before["study"]["synthetic"]
        assert all(r["manual"] > r["automatic"] for r in before["precision"] if r["n"] == 100)
        assert project.run("report", "demo-selector")["decisions"][0]["precision"] is not None

        go_to(page, "demo-facts", "Disagreements")
        page.get_by_role("link", name="simulated").first.click()
        partner_says = page.locator(".stance strong").last.inner_text()
        page.get_by_role("group", name="My stance").get_by_role("button", name=partner_says).click()
        expect(page.get_by_text(f"is settled as {partner_says}")).to_be_visible()
        go_to(page, "demo-facts", "Judge")
        with page.expect_response(lambda response: response.request.method == "POST"):
            page.keyboard.press("u")
        after = project.run("report", "demo-facts")
        assert after["items"]["discussion"] == 1
        assert after["items"]["open"] == before["items"]["open"] - 1

    with project.serving("demo") as again:
        assert again["sign_ins"] == demo["sign_ins"]
        assert project.run("report", "demo-facts") == after
