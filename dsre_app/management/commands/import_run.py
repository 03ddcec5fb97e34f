from argparse import ArgumentParser, Namespace
from pathlib import Path

from dsre_app.management.base import Outcome, WorkbenchCommand
from dsre_app.management.outcomes import run_outcome
from modeling.experiments.models import Corpus
from modeling.experiments.runs import import_run


class Command(WorkbenchCommand):
    help = "Add another system's predictions as a run."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus")
        parser.add_argument("file", type=Path, help="head, tail, relation, score; optionally rank")
        parser.add_argument("--name", required=True, metavar="RUN")

    def run(self, given: Namespace) -> Outcome:
        run = import_run(Corpus.named(given.corpus), given.file, given.name)
        if foreign := run.results().foreign_relations:
            self.progress(
                f"The corpus lacks these relations, so they are errors: {', '.join(foreign)}"
            )
        return run_outcome(run)
