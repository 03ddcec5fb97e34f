"""The report page and the exports over HTTP, half judged and fully judged.

The corpus is generated and the annotators are simulated. No two runs share a prediction and the
knowledge base has few of them, which gives the most items and the longest list of new facts.
"""

import argparse
import statistics
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.generated import SENTENCES, write_corpus, write_runs
from benchmarks.markdown import print_head, print_row
from benchmarks.project import ANNOTATORS, RESEARCHER, Project
from benchmarks.visitor import Visitor

REPEATS = 3
DOWNLOADS = ("judgements.jsonl", "judgements.csv", "verdicts.jsonl")


def open_study(project: Project, runs: int, top: int) -> None:
    chance, folder = np.random.default_rng(0), project.folder
    pairs = write_corpus(folder / "test.txt", SENTENCES["test"], chance)
    project.run("import_corpus", "corpus", "--test", folder / "test.txt")
    names = [f"run {number}" for number in range(runs)]
    paths = [folder / f"{name}.tsv" for name in names]
    write_runs(paths, pairs, top, chance)
    for name, path in zip(names, paths, strict=True):
        project.run("import_run", "corpus", path, "--name", name)
    design = "--runs", *names, "--top", top, "--annotators", *ANNOTATORS
    project.run("create_study", "study", *design)


def judge(project: Project, items: list[str]) -> None:
    """Four in five are true, and the second annotator errs on one in twenty."""
    truth = {item: int(item) % 5 > 0 for item in items}
    erring = set(items[::20])
    project.answer("study", ANNOTATORS[0], truth)
    project.answer("study", ANNOTATORS[1], {i: true != (i in erring) for i, true in truth.items()})
    project.resolve("study", {item: truth[item] for item in erring})


def measure(project: Project) -> Iterator[tuple[str, float]]:
    with project.serving() as address:
        lead = Visitor(address).sign_in(RESEARCHER, project.passwords[RESEARCHER])
        yield "Server at rest, MB", project.server_megabytes()
        for name in DOWNLOADS:
            yield f"`{name}`, s", _seconds(lead, f"studies/1/downloads/{name}")
        yield "Server's peak after these, MB", project.server_megabytes()
        yield "Report page, s", _seconds(lead, "studies/1/report/")


def _seconds(visitor: Visitor, path: str) -> float:
    return statistics.median(visitor.open(path) for _ in range(REPEATS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--top", type=int, default=5_000)
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        project = Project(Path(scratch))
        open_study(project, given.runs, given.top)
        items = [item["item"] for item in project.items("study")]
        columns = []
        for half in items[: len(items) // 2], items[len(items) // 2 :]:
            judge(project, half)
            columns.append(dict(measure(project)))
    print_head(f"{len(items):,} items", "Half judged", "Fully judged")
    for title, figure in columns[0].items():
        print_row(title, f"{figure:.2f}", f"{columns[1][title]:.2f}")


if __name__ == "__main__":
    main()
