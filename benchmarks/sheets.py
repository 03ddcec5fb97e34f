"""Times sheets going out and coming back in each format, at one size and at ten times that."""

import argparse
import csv
import json
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import openpyxl

from benchmarks.generated import write_corpus
from benchmarks.markdown import print_head, print_row
from benchmarks.project import ANNOTATORS, Project

SIZES = (5_000, 50_000)
_SENTENCES_PER_ITEM = 2.5  # Enough for as many pairs as items.


def fill_csv(path: Path) -> None:
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *([*row[:-1], "yes"] for row in rows)])


def fill_xlsx(path: Path) -> None:
    book = openpyxl.load_workbook(path)
    for line in range(2, book["Items"].max_row + 1):
        book["Items"].cell(line, 4, "yes")
    book.save(path)


def fill_json(path: Path) -> None:
    result = [{"from_name": "verdict", "value": {"choices": ["yes"]}}]
    annotations = [{"id": 1, "completed_by": 1, "result": result, "lead_time": 2.5}]
    tasks = [task | {"annotations": annotations} for task in json.loads(path.read_bytes())]
    path.write_text(json.dumps(tasks), "utf-8")


def cost(project: Project, *arguments: object) -> str:
    project.run(*arguments)
    return f"{project.processor_seconds:.1f} s, {project.megabytes:.0f} MB"


def measure(project: Project, items: int) -> Iterator[tuple[str, str]]:
    name, folder, chance = f"x{items}", project.folder, np.random.default_rng(0)
    pairs = write_corpus(folder / "test.txt", int(items * _SENTENCES_PER_ITEM), chance)
    rows = (f"{pair}\tr1\t{chance.random()}\n" for pair in pairs)
    (folder / "run.tsv").write_text("head\ttail\trelation\tscore\n" + "".join(rows), "utf-8")
    project.run("import_corpus", name, "--test", folder / "test.txt")
    project.run("import_run", name, folder / "run.tsv", "--name", name)
    for extension, fill in {"csv": fill_csv, "xlsx": fill_xlsx, "json": fill_json}.items():
        study, path = f"{name}-{extension}", folder / f"{name}.{extension}"
        design = "--runs", name, "--top", items, "--annotators", *ANNOTATORS
        project.run("create_study", study, *design)
        yield f"{extension.upper()} out", cost(project, "export_items", study, "--output", path)
        with ProcessPoolExecutor(1) as pool:  # A command's peak memory starts from its parent's.
            pool.submit(fill, path).result()
        who = "--annotator", ANNOTATORS[0]
        figure = cost(project, "import_judgements", study, path, *who, "--simulated")
        if project.items(study, *who):
            raise SystemExit(f"Not all verdicts came back from {path.name}.")
        yield f"{extension.upper()} in", figure


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with TemporaryDirectory() as scratch:
        project = Project(Path(scratch))
        small, large = (dict(measure(project, items)) for items in SIZES)
    print_head("", *(f"{items:,} items" for items in SIZES))
    for title, figure in small.items():
        print_row(title, figure, large[title])


if __name__ == "__main__":
    main()
