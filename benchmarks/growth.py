"""How each command and page grows: times at one size and at ten times that size."""

import argparse
import statistics
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.project import ANNOTATORS, RESEARCHER, Project
from benchmarks.visitor import Visitor

# The shape of NYT10, of which the larger size is the whole.
SENTENCES = {"train": 52_261, "test": 17_245}
WORDS, RELATIONS, TOKENS = 114_000, 52, 38
PREDICTIONS, ITEMS = 50_000, 5_000
CYCLES = 200


def write_corpus(path: Path, sentences: int, chance: np.random.Generator) -> list[str]:
    """Zipfian words and bag sizes in Lin's format. Returns the pairs, as two cells each."""
    words = np.array([f"w{number}" for number in range(WORDS)])
    pairs: list[str] = []
    with path.open("w", encoding="utf-8") as file:
        while sentences > 0:
            head, tail = f"{path.stem}_{len(pairs)}", f"place_{chance.integers(20_000)}"
            pairs.append(f"{head}\t{tail}")
            label = f"r{chance.integers(RELATIONS)}" if chance.random() < 0.1 else "NA"
            size = min(int(chance.zipf(2.5)), 5_000, sentences)
            for text in words[chance.zipf(1.2, (size, TOKENS - 2)) % WORDS].tolist():
                sentence = " ".join([*text[:8], head, *text[8:20], tail, *text[20:]])
                file.write(f"{pairs[-1]}\t{pairs[-1]}\t{label}\t{sentence} ###END###\n")
            sentences -= size
    return pairs


def measure(project: Project, scale: int, number: int) -> Iterator[tuple[str, float]]:
    """`number` is the id that this size's corpus, run and study get."""
    name, folder, chance = f"x{scale}", project.folder, np.random.default_rng(0)
    write_corpus(folder / "train.txt", SENTENCES["train"] * scale, chance)
    pairs = write_corpus(folder / "test.txt", SENTENCES["test"] * scale, chance)
    triples = chance.choice(len(pairs) * RELATIONS, PREDICTIONS * scale, replace=False).tolist()
    rows = (f"{pairs[t // RELATIONS]}\tr{t % RELATIONS}\t{chance.random()}\n" for t in triples)
    (folder / "run.tsv").write_text("head\ttail\trelation\tscore\n" + "".join(rows), "utf-8")

    def command(*arguments: object) -> tuple[str, float]:
        project.run(*arguments)
        return f"`{arguments[0]}`, s", project.seconds

    yield command(
        "import_corpus", name, "--train", folder / "train.txt", "--test", folder / "test.txt"
    )
    yield "`import_corpus`, MB", project.megabytes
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


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with TemporaryDirectory() as scratch:
        project = Project(Path(scratch))
        small, large = dict(measure(project, 1, 1)), dict(measure(project, 10, 2))
    print("| | 1 × | 10 × | Ratio |\n|---|--:|--:|--:|")
    for title, figure in small.items():
        print(f"| {title} | {figure:.1f} | {large[title]:.1f} | {large[title] / figure:.1f} |")


if __name__ == "__main__":
    main()
