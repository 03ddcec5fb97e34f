from argparse import ArgumentParser, Namespace
from pathlib import Path

from dsre_app.management.base import Outcome, WorkbenchCommand, save_table
from modeling.errors import InputError
from modeling.experiments.models import Run
from modeling.prediction_tables import ranking_rows


class Command(WorkbenchCommand):
    help = "Write a run's predictions, best first."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run")
        parser.add_argument("--output", type=Path, required=True, help=".csv or .tsv")
        parser.add_argument("--top", type=int, metavar="N", help="by default, all")

    def run(self, given: Namespace) -> Outcome:
        if given.top is not None and given.top < 1:
            raise InputError("--top must be at least 1.")
        results = Run.named(given.run).results()
        ranking = results.ranking.take(slice(given.top))
        rows = ranking_rows(results.corpus, ranking)
        return save_table(given.output, rows, len(ranking), "predictions")
