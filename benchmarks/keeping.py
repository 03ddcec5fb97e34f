"""Backing up and restoring, at a tenth of NYT10's size and at its size, while an annotator works.

Given an empty PostgreSQL database, the project also moves there and back.
"""

import argparse
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.generated import SENTENCES, write_corpus, write_runs
from benchmarks.markdown import print_head, print_row
from benchmarks.project import ANNOTATORS, Project
from benchmarks.visitor import Visitor

PREDICTIONS, ITEMS = 50_000, 10_000
LEFT_TO_JUDGE = 2_000
REPORT_FORMATS = ("json", "md")


def fill(project: Project, scale: int) -> None:
    folder, chance = project.folder, np.random.default_rng(0)
    train, test, run = folder / "train.txt", folder / "test.txt", folder / "run.tsv"
    write_corpus(train, SENTENCES["train"] * scale, chance)
    pairs = write_corpus(test, SENTENCES["test"] * scale, chance)
    write_runs([run], pairs, PREDICTIONS * scale, chance)
    project.run("import_corpus", "corpus", "--train", train, "--test", test)
    project.run("import_run", "corpus", run, "--name", "run")
    design = "--runs", "run", "--top", ITEMS * scale, "--annotators", *ANNOTATORS
    project.run("create_study", "study", *design)
    items = [item["item"] for item in project.items("study")][:-LEFT_TO_JUDGE]
    for annotator in ANNOTATORS:
        project.answer("study", annotator, {item: chance.random() < 0.9 for item in items})


def reports_of(project: Project) -> list[bytes]:
    paths = [project.folder / f"report.{extension}" for extension in REPORT_FORMATS]
    for path in paths:
        project.run("report", "study", "--output", path)
    return [path.read_bytes() for path in paths]


def slowest_answer(project: Project, password: str) -> float:
    """In seconds, of those that are given while a backup is made."""
    with project.serving() as address, ThreadPoolExecutor() as pool:
        annotator = Visitor(address).sign_in(ANNOTATORS[0], password)
        annotator.open("studies/1/desk/")
        annotator.answer()
        backup = pool.submit(project.run, "backup", project.folder / "busy.dsre")
        seconds = []
        while not wait([backup], timeout=0.1).done:
            seconds.append(annotator.answer())
        backup.result()
    return max(seconds)


def measure(folder: Path, scale: int, database: str) -> Iterator[tuple[str, str]]:
    def cost(*arguments: object) -> str:
        before = sum(os.times()[2:4])  # Of children.
        project.run(*arguments)
        cpu = sum(os.times()[2:4]) - before
        return f"{project.seconds:.1f} s, {cpu:.1f} CPU s, {project.megabytes:.0f} MB"

    project, file = Project(folder), folder / "project.dsre"
    with ProcessPoolExecutor() as apart:  # A command's peak memory starts at its parent's.
        apart.submit(fill, project, scale).result()
    password = project.passwords[ANNOTATORS[0]]
    stops = [("SQLite", ""), *([("PostgreSQL", database)] if database else [])]
    for name, (next_name, url) in zip(dict(stops), [*stops[1:], stops[0]], strict=True):
        slowest = slowest_answer(project, password)
        yield f"Slowest answer during a backup, {name}", f"{1000 * slowest:.0f} ms"
        yield f"`backup` from {name}", cost("backup", file)
        yield f"Its file, from {name}", f"{file.stat().st_size / 1e6:.0f} MB"
        expected = reports_of(project)
        project.environment |= {"DSRE_HOME": str(folder / f"from-{name}"), "DATABASE_URL": url}
        yield f"`restore` into {next_name}", cost("restore", file)
        if reports_of(project) != expected:
            raise SystemExit(f"The report differs on {next_name}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=10, help="in tenths of NYT10")
    parser.add_argument("--postgresql", default="", metavar="URL")
    given = parser.parse_args()
    print_head("", f"{given.scale} ×")
    with TemporaryDirectory() as scratch:
        for row in measure(Path(scratch), given.scale, given.postgresql):
            print_row(*row)
