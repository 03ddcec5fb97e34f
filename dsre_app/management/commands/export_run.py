from argparse import ArgumentParser, Namespace
from pathlib import Path

from dsre_app.management.base import Outcome, WorkbenchCommand, output_file, table_format, wrote
from modeling.errors import InputError
from modeling.experiments.marks import marked_table
from modeling.experiments.models import Run
from modeling.prediction_tables import ranking_rows
from modeling.tables import write_delimited
from modeling.workbooks import write_workbook


class Command(WorkbenchCommand):
    help = "Write a run's predictions, best first."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run")
        parser.add_argument("--output", type=Path, required=True, help=".csv, .tsv or .xlsx")
        parser.add_argument("--top", type=int, metavar="N", help="by default, all")

    def run(self, given: Namespace) -> Outcome:
        if given.top is not None and given.top < 1:
            raise InputError("--top must be at least 1.")
        extension = table_format(given.output, ("csv", "tsv", "xlsx"))
        run = Run.named(given.run)
        results = run.results()
        ranking = results.ranking.take(slice(given.top))
        rows = marked_table(ranking_rows(results.corpus, ranking), run)
        with output_file(given.output) as file:
            if extension == "xlsx":
                write_workbook(file, {"Predictions": rows})
            else:
                write_delimited(file, rows, "\t" if extension == "tsv" else ",")
        return wrote(given.output, len(ranking), "predictions")
