"""The main job on a real corpus, with two simulated annotators. Prints both studies' reports.

The folder holds train.txt, test.txt and human_verdicts.tsv (head, tail, relation, sentence,
verdict). The annotators answer from that file, and what it does not cover is a no.
"""

import argparse
import random
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.project import ANNOTATORS, RESEARCHER, Project
from benchmarks.verdicts import Statement, read_human_verdicts, statement

ERROR_RATE = 0.05
STUDIES = {"facts": (["pu", "gan", "att"], 500), "selector": (["pu"], 300)}


def judge(project: Project, study: str, right: Mapping[Statement, bool]) -> None:
    truth = {
        item["item"]: any(
            right.get(statement(item["head_id"], item["tail_id"], item["relation"], sentence))
            for sentence in item["sentences"].split("\n")
        )
        for item in project.items(study)
    }
    for annotator in ANNOTATORS:
        chance = random.Random(f"{study} {annotator}")
        answers = {item: true != (chance.random() < ERROR_RATE) for item, true in truth.items()}
        project.answer(study, annotator, answers)
    disputed = (item["item"] for item in project.items(study, "--disputed-for", RESEARCHER))
    project.resolve(study, {item: truth[item] for item in disputed})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    data = parser.parse_args().folder
    right = read_human_verdicts(data / "human_verdicts.tsv")
    with TemporaryDirectory() as scratch:
        project = Project(Path(scratch))
        splits = "--train", data / "train.txt", "--test", data / "test.txt"
        project.run("import_corpus", data.name, *splits)
        for method in STUDIES["facts"][0]:
            run = project.run("train", data.name, "--method", method, "--name", method)
            print(f"{method}: AUC {run['held_out']['auc']:.3f} in {project.seconds:.0f} s")
        for kind, (runs, top) in STUDIES.items():
            design = "--kind", kind, "--top", top, "--runs", *runs, "--annotators", *ANNOTATORS
            project.run("create_study", kind, *design)
            judge(project, kind, right)
            project.run("report", kind, "--output", project.folder / "report.md")
            print(f"\n{(project.folder / 'report.md').read_text(encoding='utf-8')}")


if __name__ == "__main__":
    main()
