"""How long verdicts take to feed back, at a tenth of NYT10's size and at its size."""

import argparse
import statistics
from collections.abc import Iterator

import numpy as np

from benchmarks.generated import SENTENCES, write_corpus
from benchmarks.growth import compare_sizes
from benchmarks.project import ANNOTATORS, RESEARCHER, Project
from benchmarks.visitor import Visitor

VERDICTS = 1_000
QUICK_MODEL = "--method=multir", "--set=epochs=1"


def measure(project: Project, scale: int, number: int) -> Iterator[tuple[str, float]]:
    """`number` is the id that this size's run gets."""
    name, chance = f"x{scale}", np.random.default_rng(0)
    paths = {split: project.folder / f"{split}.txt" for split in SENTENCES}
    for split, path in paths.items():
        write_corpus(path, SENTENCES[split] * scale, chance)
    project.run("import_corpus", name, *(f"--{split}={path}" for split, path in paths.items()))
    project.run("train", name, "--name", name, *QUICK_MODEL)

    for kind in "facts", "training":
        study, design = f"{name} {kind}", ("--kind", kind, "--top", VERDICTS * scale)
        project.run("create_study", study, "--runs", name, *design, "--annotators", *ANNOTATORS)
        yield f"`create_study --kind {kind}`, s", project.seconds
        verdicts = {item["item"]: chance.random() < 0.5 for item in project.items(study)}
        for annotator in ANNOTATORS:
            project.answer(study, annotator, verdicts)
    project.run("report", study)
    yield "`report` of the training study, s", project.seconds
    project.run("evaluate_run", name)
    yield "`evaluate_run`, s", project.seconds

    with project.serving() as address:
        lead = Visitor(address).sign_in(RESEARCHER, project.passwords[RESEARCHER])
        for title, page in {"Run page": "change", "Its corrected figures": "corrected"}.items():
            route = f"admin/experiments/run/{number}/{page}/"
            yield f"{title}, ms", 1000 * statistics.median(lead.open(route) for _ in range(3))


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    compare_sizes(measure)
