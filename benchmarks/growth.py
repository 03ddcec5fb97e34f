"""How each command and page grows: times at one size and at ten times that size."""

import argparse
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.generated import SENTENCES, write_corpus, write_runs
from benchmarks.project import ANNOTATORS, RESEARCHER, Project
from benchmarks.visitor import Visitor

PREDICTIONS, ITEMS = 50_000, 5_000
CYCLES = 200


def measure(project: Project, scale: int, number: int) -> Iterator[tuple[str, float]]:
    """`number` is the id that this size's corpus, run and study get."""
    name, folder, chance = f"x{scale}", project.folder, np.random.default_rng(0)
    write_corpus(folder / "train.txt", SENTENCES["train"] * scale, chance)
    pairs = write_corpus(folder / "test.txt", SENTENCES["test"] * scale, chance)
    write_runs([folder / "run.tsv"], pairs, PREDICTIONS * scale, chance)

    def command(*arguments: object) -> tuple[str, float]:
        project.run(*arguments)
        return f"`{arguments[0]}`, s", project.seconds

    project.run(
        "import_corpus", name, "--train", folder / "train.txt", "--test", folder / "test.txt"
    )
    yield command("import_run", name, folder / "run.tsv", "--name", name)
    yield command("export_run", name, "--output", folder / "run.tsv")
    design = "--runs", name, "--top", ITEMS * scale, "--annotators", *ANNOTATORS
    yield command("create_study", name, *design)
    items = [item["item"] for item in project.items(name)]
    yield "`export_items`, s", project.seconds
    project.answer(name, ANNOTATORS[0], dict.fromkeys(items[: len(items) // 2], True))
    project.answer(name, ANNOTATORS[1], dict.fromkeys(items, False))
    yield "`import_judgements`, s", project.seconds
    yield command("report", name)
    yield from measure_pages(project, number)


def measure_pages(project: Project, number: int) -> Iterator[tuple[str, float]]:
    with project.serving() as address:
        lead, annotator = (
            Visitor(address).sign_in(name, project.passwords[name])
            for name in (RESEARCHER, ANNOTATORS[0])
        )
        annotator.open(f"studies/{number}/desk/")
        cycles = [annotator.answer() for _ in range(CYCLES)]
        yield "Answer stored and next item, ms", 1000 * statistics.median(cycles)
        pages = {
            "Inbox": (annotator, f"studies/{number}/inbox/"),
            "Report page": (lead, f"studies/{number}/report/"),
            "Run page": (lead, f"admin/experiments/run/{number}/change/"),
            "Study page": (lead, f"admin/judging/study/{number}/change/"),
        }
        for title, (visitor, path) in pages.items():
            yield f"{title}, ms", 1000 * statistics.median(visitor.open(path) for _ in range(3))


def compare_sizes(measure: Callable[[Project, int, int], Iterator[tuple[str, float]]]) -> None:
    with TemporaryDirectory() as scratch:
        project = Project(Path(scratch))
        small, large = dict(measure(project, 1, 1)), dict(measure(project, 10, 2))
    print("| | 1 × | 10 × | Ratio |\n|---|--:|--:|--:|")
    for title, figure in small.items():
        print(f"| {title} | {figure:.1f} | {large[title]:.1f} | {large[title] / figure:.1f} |")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    compare_sizes(measure)
