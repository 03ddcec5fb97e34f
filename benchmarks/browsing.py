"""An annotator's answers while a researcher searches or downloads a corpus of NYT10's size."""

import argparse
import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.generated import SENTENCES, write_corpus, write_runs
from benchmarks.markdown import print_head, print_row
from benchmarks.project import ANNOTATORS, RESEARCHER, Project
from benchmarks.visitor import Visitor

ITEMS, ANSWERS_ALONE = 5_000, 200
LOADS = {"During text searches": ["pairs/?text=W1"] * 5, "During a download": ["export/train/"]}


def prepare(project: Project) -> None:
    train, test, run = (project.folder / each for each in ("train.txt", "test.txt", "run.tsv"))
    chance = np.random.default_rng(0)
    write_corpus(train, SENTENCES["train"] * 10, chance)
    write_runs([run], write_corpus(test, SENTENCES["test"] * 10, chance), ITEMS, chance)
    project.run("import_corpus", "c", "--train", train, "--test", test)
    project.run("import_run", "c", run, "--name", "r")
    project.run("create_study", "s", "--runs", "r", "--top", ITEMS, "--annotators", *ANNOTATORS)


def measure(project: Project) -> Iterator[tuple[str, list[float]]]:
    with project.serving() as address, ThreadPoolExecutor(1) as other:
        lead, annotator = (
            Visitor(address).sign_in(user, project.passwords[user])
            for user in (RESEARCHER, ANNOTATORS[0])
        )

        def browse(paths: list[str]) -> None:
            for path in paths:
                lead.open(f"admin/experiments/corpus/1/{path}")

        annotator.open("studies/1/desk/")
        yield "Alone", [annotator.answer() for _ in range(ANSWERS_ALONE)]
        for title, paths in LOADS.items():
            busy, cycles = other.submit(browse, paths), []
            while not busy.done():
                cycles.append(annotator.answer())
            busy.result()
            yield title, cycles


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with TemporaryDirectory() as scratch:
        project = Project(Path(scratch))
        prepare(project)
        print_head("An answer at the desk", "Median, ms")
        for title, cycles in measure(project):
            print_row(title, f"{1000 * statistics.median(cycles):.1f}")


if __name__ == "__main__":
    main()
