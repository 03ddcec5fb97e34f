from argparse import ArgumentParser, Namespace
from pathlib import Path

from annotation.judging.models import Study
from annotation.reports.records import judgements_of, write_json_lines, write_judgements_csv
from dsre_app.management.base import Outcome, WorkbenchCommand
from dsre_app.management.records import save_records


class Command(WorkbenchCommand):
    help = "Write every answer, revision, comment and decision of a study."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--output", type=Path, required=True, help=".jsonl or .csv")

    def run(self, given: Namespace) -> Outcome:
        writers = {".jsonl": write_json_lines, ".csv": write_judgements_csv}
        judgements = judgements_of(Study.named(given.study))
        return save_records(given.output, judgements, "judgements", writers)
