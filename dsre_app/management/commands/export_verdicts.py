from argparse import ArgumentParser, Namespace
from pathlib import Path

from annotation.judging.models import Study
from annotation.reports.records import verdicts_of, write_json_lines
from dsre_app.management.base import Outcome, WorkbenchCommand
from dsre_app.management.records import save_records


class Command(WorkbenchCommand):
    help = "Write a study's settled verdicts, with their evidence."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--output", type=Path, required=True, help=".jsonl")

    def run(self, given: Namespace) -> Outcome:
        verdicts = verdicts_of(Study.named(given.study))
        return save_records(given.output, verdicts, "verdicts", {".jsonl": write_json_lines})
