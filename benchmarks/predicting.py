"""Scoring new sentences: files up to the size of NYT10's test split, and the wait for one try."""

import argparse
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.generated import SENTENCES, write_corpus
from benchmarks.markdown import print_head, print_row
from benchmarks.project import RESEARCHER, Project
from benchmarks.visitor import Visitor

TRAINING_SENTENCES = 10_000  # Enough for every relation to occur.
TRIES, SECONDS_BETWEEN_TRIES = 7, 4.3


def measure_files(project: Project, chance: np.random.Generator) -> Iterator[tuple[str, str]]:
    new = project.folder / "new.txt"
    for scale, name in (1, "facts.csv"), (10, "facts.csv"), (10, "facts.jsonl"), (10, "facts.xlsx"):
        write_corpus(new, SENTENCES["test"] * scale, chance)
        told = project.run("predict", "r", new, "--output", project.folder / name)
        title = f"`predict`: {told['sentences']:,} sentences, {told['facts']:,} facts, `{name}`"
        yield title, f"{project.seconds:.1f} s, {project.megabytes:.0f} MB"


def measure_tries(project: Project) -> Iterator[tuple[str, str]]:
    with project.serving() as address, project.start("worker", "--queue=default") as worker:
        try:
            lead = Visitor(address).sign_in(RESEARCHER, project.passwords[RESEARCHER])
            first, *later = (wait_for_one(lead, job) for job in range(2, 2 + TRIES))
        finally:
            worker.terminate()
    yield "Try it: the first time", f"{first:.1f} s"
    yield "Try it: again, the median", f"{statistics.median(later):.1f} s"


def wait_for_one(lead: Visitor, job: int) -> float:
    lead.open("admin/experiments/run/1/change/")
    time.sleep(SECONDS_BETWEEN_TRIES)
    started = time.perf_counter()
    lead.submit("admin/experiments/run/1/predict/", sentences="<e1>w1</e1> w2 w3 <e2>w4</e2>")
    while "Try again" not in lead.page:
        time.sleep(0.15)  # As the page does.
        lead.open(f"admin/experiments/job/{job}/change/")
    return time.perf_counter() - started


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with TemporaryDirectory() as scratch:
        project, chance = Project(Path(scratch)), np.random.default_rng(0)
        train, test = project.folder / "train.txt", project.folder / "test.txt"
        write_corpus(train, TRAINING_SENTENCES, chance)
        write_corpus(test, 100, chance)
        project.run("import_corpus", "c", "--train", train, "--test", test)
        project.run("train", "c", "--method=pu", "--name=r", "--set=epochs=1")
        print_head("", "")
        for title, figure in *measure_tries(project), *measure_files(project, chance):
            print_row(title, figure)


if __name__ == "__main__":
    main()
