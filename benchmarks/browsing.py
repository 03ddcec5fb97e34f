"""The corpus browser and the exports at NYT10's size, and an annotator who works meanwhile."""

import argparse
import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.generated import SENTENCES, write_corpus, write_runs
from benchmarks.growth import compare_sizes
from benchmarks.project import ANNOTATORS, RESEARCHER, Project
from benchmarks.visitor import Visitor

PREDICTIONS, ITEMS, LARGE_BAG, REPEATS = 50_000, 5_000, 10_000, 5
CORPUS = "admin/experiments/corpus/{}/"
PAGES = {
    "All pairs": "pairs/",
    "Search by relation": "pairs/?relation=r3",
    "Search by entity": "pairs/?entity=PLACE+123",
    "Search for a rare word": "pairs/?text=W4711",
    "Search for a word in nearly every sentence": "pairs/?text=W1",
    "Search for the letter that starts every word": "pairs/?text=W",
    "A bag of 10,000 sentences, last page": "pairs/test/0/?page=200",
}


def prepare(project: Project, name: str, scale: int) -> None:
    train, test, run = (project.folder / each for each in ("train.txt", "test.txt", "run.tsv"))
    chance = np.random.default_rng(0)
    write_corpus(train, SENTENCES["train"] * scale, chance)
    pairs = write_corpus(test, SENTENCES["test"] * scale - LARGE_BAG, chance)
    with test.open("a", encoding="utf-8") as file:  # Its ids make it the first pair.
        file.writelines(f"a\tb\ta\tb\tr0\ta w{n} b\n" for n in range(LARGE_BAG))
    write_runs([run], pairs, PREDICTIONS * scale, chance)
    project.run("import_corpus", name, "--train", train, "--test", test)
    project.run("import_run", name, run, "--name", name)
    project.run("create_study", name, "--runs", name, "--top", ITEMS, "--annotators", *ANNOTATORS)


def measure(project: Project, scale: int, number: int) -> Iterator[tuple[str, float]]:
    """`number` is the id that this size's corpus and study get."""
    name, corpus = f"x{scale}", CORPUS.format(number)
    prepare(project, name, scale)
    project.run("export_corpus", name, "--output", project.folder / "train.jsonl")
    yield "`export_corpus` of train, s", project.seconds
    with project.serving() as address, ThreadPoolExecutor(1) as other:
        lead, annotator = (
            Visitor(address).sign_in(user, project.passwords[user])
            for user in (RESEARCHER, ANNOTATORS[0])
        )

        def median_of(path: str, repeats: int = REPEATS) -> float:
            return statistics.median(lead.open(corpus + path) for _ in range(repeats))

        for title, path in PAGES.items():
            yield f"{title}, ms", 1000 * median_of(path)
        yield "Download of train, s", median_of("export/train/", 1)
        annotator.open(f"studies/{number}/desk/")
        alone = [annotator.answer() for _ in range(200)]
        yield "An answer at the desk, ms", 1000 * statistics.median(alone)
        loads = ("text searches", "pairs/?text=W1", REPEATS), ("a download", "export/train/", 1)
        for title, path, repeats in loads:
            busy, cycles = other.submit(median_of, path, repeats), []
            while not busy.done():
                cycles.append(annotator.answer())
            busy.result()
            yield f"The same during {title}, ms", 1000 * statistics.median(cycles)


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    compare_sizes(measure)
