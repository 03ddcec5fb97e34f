"""The desk and the inbox by keyboard alone, and every page under axe."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.samples import row, write_files
from tests.site.batch import run_together

pytestmark = pytest.mark.browser

PHONE = {"viewport": {"width": 360, "height": 720}, "is_mobile": True, "has_touch": True}
RUN_PAGE = "/admin/experiments/run/1/change/"
BAGS = {"Ann": 2, "Bo": 3, "Cy": 2, "Di": 500}


@pytest.fixture
def visit(project, sign_in, tmp_path):
    """Study 1 has three small bags, and study 2 one of 500 sentences."""
    rows = [
        row(head, "Oslo", "born_in", f"😀 <b>{head}</b> was born in Oslo, says source {n}.")
        for head, size in BAGS.items()
        for n in range(size)
    ]
    roles = {"lead": "researcher", "first": "annotator", "second": "annotator"}
    lines = [("add_user", name, "--role", role) for name, role in roles.items()]
    lines.append(("import_corpus", "c", "--test", write_files(tmp_path, test=rows)["test"]))
    for name, heads in {"small": ["Ann", "Bo", "Cy"], "large": ["Di"]}.items():
        ranked = "".join(f"{head},Oslo,born_in,{-n}\n" for n, head in enumerate(heads))
        (tmp_path / f"{name}.csv").write_text(f"head,tail,relation,score\n{ranked}")
        lines.append(("import_run", "c", tmp_path / f"{name}.csv", "--name", name))
        lines.append(("create_study", name, "--runs", name, "--annotators", "first", "second"))
    accounts = run_together(project, *lines)[: len(roles)]
    passwords = {account["user"]: account["password"] for account in accounts}
    with project.serving("serve", "--no-worker") as site:
        yield lambda name, **device: sign_in(site["address"], name, passwords[name], **device)


def press_on(page, key):
    """Presses a key that leads away from the item on screen."""
    item = page.locator("[data-item]").get_attribute("data-item")
    page.keyboard.press(key)
    expect(page.locator(f'[data-item="{item}"]')).to_have_count(0)


def disagree_on_an_item(visit):
    for name, key in ("first", "y"), ("second", "n"):
        page = visit(name)
        page.goto("/studies/1/desk/")
        item = page.locator("[data-item]").get_attribute("data-item")
        press_on(page, key)
    return item


def judge_by_keyboard(page):
    page.goto("/studies/1/desk/")
    page.keyboard.press("?")
    page.keyboard.press("y")  # Not while the help hides the item.
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.press("m")
    page.keyboard.type("yes, sunny")
    page.keyboard.press("Escape")
    for key, marked in ("2", 1), ("2", 0), ("j", 1), ("j", 1), ("k", 1), ("2", 1):
        page.keyboard.press(key)
        expect(page.locator("[name=support]:checked")).to_have_count(marked)
    press_on(page, "y")
    expect(page.locator(".claim")).to_be_focused()  # So a screen reader speaks the new claim.
    assert "(head) was born in Oslo (tail)" in page.locator(".claim").aria_snapshot()
    press_on(page, "u")
    press_on(page, "b")
    expect(page.get_by_text("You answered unsure")).to_be_visible()
    press_on(page, "y")
    press_on(page, "b")
    press_on(page, "b")
    expect(page.get_by_label("Note")).to_have_value("yes, sunny")
    expect(page.get_by_role("radio").nth(1)).to_be_checked()
    press_on(page, "c")
    press_on(page, "y")
    expect(page.get_by_text("3 of 3 answered")).to_be_visible()


def resolve_by_keyboard(second, lead):
    second.goto("/studies/1/inbox/")
    expect(second.locator("q")).to_have_text("yes, sunny")
    for key in "j", "j", "k", "Enter":
        second.keyboard.press(key)
    expect(second.get_by_text("on sentence 2")).to_be_visible()
    second.wait_for_load_state()
    press_on(second, "y")
    second.keyboard.press("m")
    second.keyboard.type("Not sure")
    second.keyboard.press("Escape")
    second.keyboard.press("s")
    expect(second.locator("blockquote")).to_have_text("Not sure")
    press_on(second, "n")
    expect(second.get_by_text("is still in dispute")).to_be_visible()
    press_on(second, "b")

    lead.goto(second.url)
    for key in "yn":
        press_on(lead, key)
    expect(lead.get_by_text("Nothing is in dispute")).to_be_visible()


def test_from_the_first_item_to_the_last_dispute_by_keyboard(visit, project, tmp_path):
    judge_by_keyboard(visit("first"))
    second = visit("second")
    second.goto("/studies/1/desk/")
    for key in "nnn":
        press_on(second, key)
    resolve_by_keyboard(second, visit("lead"))

    project.run("export_judgements", "small", "--output", tmp_path / "all.jsonl")
    said = [json.loads(line) for line in (tmp_path / "all.jsonl").read_text().splitlines()]
    assert all(each["milliseconds"] for each in said)
    items = project.run("report", "small")["items"]
    assert (items["discussion"], items["adjudication"]) == (1, 2)


def test_a_bag_of_500_stays_usable_on_a_phone(visit):
    page = visit("first", **PHONE)
    page.goto("/studies/2/desk/")
    page.locator(".bag li").nth(400).scroll_into_view_if_needed()
    for pinned in page.locator(".claim"), page.get_by_role("button", name="Yes"):
        expect(pinned).to_be_in_viewport(ratio=1)
    page.get_by_label("Filter the sentences").fill("SOURCE 499")
    page.keyboard.press("Enter")  # It must not answer.
    expect(page.get_by_text("1 of 500 shown")).to_be_visible()
    expect(page.locator(".bag li:visible mark")).to_have_text(["Di", "Oslo"])
    page.get_by_text("source 499").tap()
    page.get_by_role("button", name="Yes").tap()
    expect(page.get_by_text("1 of 1 answered")).to_be_visible()


def test_on_a_phone_a_stance_comes_after_the_thread_and_the_sentences(visit):
    item = disagree_on_an_item(visit)
    page = visit("second", **PHONE)
    page.goto(f"/studies/1/items/{item}/")
    thread, bag, buttons = (
        page.locator(s).bounding_box() for s in (".thread", ".bag", ".controls")
    )
    assert thread["y"] < bag["y"] <= buttons["y"] - bag["height"]


def test_the_desk_loads_under_150_kb(visit):
    page, sizes = visit("first"), []
    page.route("**/*", lambda route: route.continue_())  # Routing turns the cache off.
    page.on("response", lambda response: sizes.append(len(response.body())))
    page.goto("/studies/1/desk/", wait_until="networkidle")
    assert len(sizes) > 5
    assert sum(sizes) < 150_000


def test_axe_finds_nothing_serious_and_nothing_scrolls_sideways(visit):
    item = disagree_on_an_item(visit)
    study = ["desk/", f"desk/{item}/", "answers/", "inbox/", f"items/{item}/", "sheets/"]
    admin = ["study/add/", "study/1/change/", "study/1/checks/", "guideline/of/1/"]
    addresses = {
        "first": ["/", "/api-token/", "/join/used/", *(f"/studies/1/{each}" for each in study)],
        "lead": ["/studies/1/report/", RUN_PAGE, *(f"/admin/judging/{each}" for each in admin)],
    }
    faults = []
    for device in {"color_scheme": "light"}, {"color_scheme": "dark", **PHONE}:
        for name, its_addresses in addresses.items():
            page = visit(name, **device)
            for address in its_addresses:
                page.goto(address)
                found = Axe().run(page).response["violations"]
                serious = [v for v in found if v["impact"] in ("serious", "critical")]
                faults += [(address, v["id"], v["nodes"][0]["html"]) for v in serious]
                if (
                    page.evaluate("document.documentElement.scrollWidth")
                    > page.viewport_size["width"]
                ):
                    faults.append((address, "too wide"))
    assert faults == []
