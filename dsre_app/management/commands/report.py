from argparse import ArgumentParser, Namespace
from pathlib import Path

from django.utils.encoding import force_bytes

from annotation.judging.models import Study
from annotation.reports.formats import FORMATS
from annotation.reports.report import build_report
from dsre_app.management.base import Outcome, WorkbenchCommand, output_file
from modeling.errors import InputError


class Command(WorkbenchCommand):
    help = "Print or write a study's tables."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--format", choices=FORMATS, help="by default the file's, or md")
        parser.add_argument("--output", type=Path)

    def run(self, given: Namespace) -> Outcome:
        extension = given.format or (given.output and given.output.suffix[1:].lower()) or "md"
        if extension not in FORMATS:
            raise InputError(
                f"There is no format “{extension}”. Give --format {'|'.join(FORMATS)}."
            )
        report = build_report(Study.named(given.study))
        rendered = FORMATS[extension].render(report)
        if given.output is None:
            if isinstance(rendered, bytes):
                raise InputError(f"The format {extension} cannot be printed. Give --output.")
            return Outcome(rendered, report)
        with output_file(given.output) as file:
            file.write(force_bytes(rendered))
        return Outcome(f"Wrote {given.output}.", report)
