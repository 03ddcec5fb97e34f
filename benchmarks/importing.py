"""Importing a corpus of NYT10's size in each common format, while an annotator goes on judging."""

import argparse
import csv
import gzip
import json
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

import numpy as np

from benchmarks.generated import SENTENCES, write_corpus, write_runs
from benchmarks.markdown import print_head, print_row
from benchmarks.project import ANNOTATORS, Project
from benchmarks.visitor import Visitor

ITEMS, PAUSE_SECONDS = 20_000, 0.1

Rows = Iterator[list[str]]


def _opennre(file: TextIO, rows: Rows) -> None:
    for head_id, tail_id, head, tail, relation, text in rows:
        entities = {
            key: {"id": entity_id, "name": name, "pos": [(at := text.find(name)), at + len(name)]}
            for key, entity_id, name in (("h", head_id, head), ("t", tail_id, tail))
        }
        print(json.dumps({"text": text, **entities, "relation": relation}), file=file)


def _older_array(file: TextIO, rows: Rows) -> None:
    for number, (head_id, tail_id, head, tail, relation, text) in enumerate(rows):
        pair = {"head": {"id": head_id, "word": head}, "tail": {"id": tail_id, "word": tail}}
        file.write(", " if number else "[")
        file.write(json.dumps({"sentence": text, **pair, "relation": relation}))
    file.write("]")


def _csv(file: TextIO, rows: Rows) -> None:
    writer = csv.writer(file)
    writer.writerow(["head_id", "tail_id", "head", "tail", "relation", "text"])
    writer.writerows(rows)


CONVERSIONS: dict[str, tuple[Callable[..., Any], Callable[[TextIO, Rows], None]]] = {
    "OpenNRE lines, gzip": (gzip.open, _opennre),
    "OpenNRE's older array": (open, _older_array),
    "CSV": (open, _csv),
}


def converted(source: Path, title: str) -> Path:
    opener, write = CONVERSIONS[title]
    target = source.with_suffix(".converted")
    with source.open(encoding="utf-8") as lines, opener(target, "wt", encoding="utf-8") as file:
        write(file, (line.removesuffix(" ###END###\n").split("\t") for line in lines))
    return target


def open_study(project: Project, chance: np.random.Generator) -> None:
    test, run = project.folder / "judged.txt", project.folder / "run.tsv"
    write_runs([run], write_corpus(test, SENTENCES["test"], chance), ITEMS, chance)
    project.run("import_corpus", "judged", "--test", test)
    project.run("import_run", "judged", run, "--name", "run")
    project.run("create_study", "s", "--runs", "run", "--top", ITEMS, "--annotators", *ANNOTATORS)


def measure(project: Project, annotator: Visitor, title: str, train: Path, test: Path) -> None:
    cycles = []
    with ThreadPoolExecutor() as pool:
        done = pool.submit(project.run, "import_corpus", title, "--train", train, "--test", test)
        while not done.done():
            cycles.append(1000 * annotator.answer())
            time.sleep(PAUSE_SECONDS)
    sentences = sum(done.result()[split]["sentences"] for split in SENTENCES)
    figures = sentences, project.seconds, project.megabytes, statistics.median(cycles), max(cycles)
    print_row(title, *(f"{figure:,.0f}" for figure in figures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tenfold", action="store_true", help="also at ten times the size")
    tenfold, chance = parser.parse_args().tenfold, np.random.default_rng(0)
    with TemporaryDirectory() as scratch:
        project = Project(Path(scratch))
        open_study(project, chance)

        def generated(scale: int) -> list[Path]:
            for split, sentences in SENTENCES.items():
                write_corpus(project.folder / f"{split}.txt", sentences * scale, chance)
            return [project.folder / f"{split}.txt" for split in SENTENCES]

        with project.serving() as address:
            annotator = Visitor(address).sign_in(ANNOTATORS[0], project.passwords[ANNOTATORS[0]])
            annotator.open("studies/1/desk/")
            print_head("Format", "Sentences", "s", "MB", "Median answer, ms", "Slowest, ms")
            paths = generated(10)
            measure(project, annotator, "Lin", *paths)
            for title in CONVERSIONS:
                files = [converted(path, title) for path in paths]
                measure(project, annotator, title, *files)
            if tenfold:
                measure(project, annotator, "Lin × 10", *generated(100))


if __name__ == "__main__":
    main()
