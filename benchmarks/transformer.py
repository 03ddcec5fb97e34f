"""Whole runs of the transformer through `dsre train`: time, accuracy and the sentences selected."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.markdown import print_head, print_row
from benchmarks.project import Project
from benchmarks.stored_runs import judged_selection
from modeling.corpus import Corpus
from modeling.predictions import Predictions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help="with train.txt and test.txt")
    parser.add_argument("--method", default="passage")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    given = parser.parse_args()
    options = ["--method", given.method, "--encoder", "transformer", "--seed", given.seed]
    options += [f"--set={each}" for each in given.set]

    print_head("Corpus", "AUC", "Minutes", "Memory, MB", "Selected sentences")
    for folder in given.corpora:
        with TemporaryDirectory() as scratch:
            project = Project(Path(scratch))
            files = "--train", folder / "train.txt", "--test", folder / "test.txt"
            project.run("import_corpus", "corpus", *files)
            outcome = project.run("train", "corpus", "--name", "run", *options, log=sys.stderr)
            corpus, predictions = (
                next(project.folder.rglob(name)).parent
                for name in ("corpus.json", "predictions.json")
            )
            selection = judged_selection(folder, Corpus.open(corpus), Predictions.open(predictions))
        print_row(
            f"`{folder.name}`",
            f"{outcome['held_out']['auc']:.3f}",
            f"{project.seconds / 60:.1f}",
            f"{project.megabytes:,.0f}",
            ", ".join(f"{name} {share:.1%}" for name, share in selection.items()),
        )


if __name__ == "__main__":
    main()
