"""From an upload of NYT10's size through `pu` to a study, in the admin. It needs Chromium."""

import argparse
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from benchmarks.markdown import print_head, print_row
from benchmarks.project import ANNOTATORS, RESEARCHER, Project, finish
from benchmarks.shaped import write_files


@contextmanager
def step(title: str, project: Project | None = None) -> Iterator[None]:
    """Prints a row. Given the project, the step has a worker of its own, whose memory is told."""
    worker = project.start("worker") if project else None
    started = time.perf_counter()
    try:
        yield
    finally:
        seconds = time.perf_counter() - started
        if worker:
            worker.terminate()
    memory = f"{finish(worker)[2]:,.0f}" if worker else ""
    print_row(title, f"{seconds:,.2f}", memory)


def wait_for_job(admin: Page, heading: str) -> None:
    failure = admin.get_by_role("alert").filter(has_text="Failed.")
    admin.get_by_role("heading", name=heading).or_(failure).wait_for()
    if failure.count():
        raise SystemExit(failure.inner_text())


def import_and_train(admin: Page, project: Project, files: Mapping[str, Path]) -> None:
    admin.goto("admin/experiments/corpus/add/")
    admin.get_by_label("Name").fill("shaped")
    for role in "train", "test":
        admin.locator(f"#id_{role}").set_input_files(files[role])
    with step("Upload and import", project):
        admin.get_by_role("button", name="Preview").click()
        admin.get_by_role("button", name="Import").click()
        wait_for_job(admin, "How the files were read")

    admin.goto("admin/experiments/run/add/?method=pu")
    admin.get_by_label("Name").fill("pu")
    with step("Train `pu`, predict and evaluate", project):
        admin.get_by_role("button", name="Train").click()
        wait_for_job(admin, "Top predictions")
    with step("Load the run page"):
        admin.reload()


def open_study(admin: Page, kind: str) -> None:
    with step("Load the study form"):
        admin.goto("admin/judging/study/add/")
    admin.get_by_label("Name").fill(kind)
    admin.get_by_label("Kind").select_option(kind)
    for label in "pu (pu,", *ANNOTATORS:
        admin.get_by_role("checkbox", name=label).check()
    with step(f"Open a {kind} study"):
        admin.get_by_role("button", name="Open the study").click()
        admin.get_by_text("Waiting for answers").wait_for()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0, help="times NYT10's size")
    scale = parser.parse_args().scale
    with TemporaryDirectory() as scratch:
        project = Project(Path(scratch))
        files = write_files(project.folder, scale)
        with project.serving() as address, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            admin = browser.new_page(base_url=address)
            admin.set_default_timeout(2 * 3600 * 1000)
            admin.goto("sign-in/")
            admin.get_by_label("Name").fill(RESEARCHER)
            admin.get_by_label("Password").fill(project.passwords[RESEARCHER])
            admin.get_by_role("button", name="Sign in").click()
            admin.get_by_role("link", name="Admin").wait_for()

            print_head("", "Seconds", "Largest process, MB")
            import_and_train(admin, project, files)
            for kind in "facts", "selector":
                open_study(admin, kind)
            print_row("The web server, throughout", "", f"{project.server_megabytes():,.0f}")


if __name__ == "__main__":
    main()
