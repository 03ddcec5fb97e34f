from argparse import ArgumentParser, Namespace

from annotation.judging.models import Study
from annotation.reports.outline import document_of
from dsre_app.management.base import Outcome, WorkbenchCommand
from dsre_app.management.reports import add_report_arguments, report_outcome


class Command(WorkbenchCommand):
    help = "Print or write a study's tables."

    def arguments(self, parser: ArgumentParser) -> None:
        add_report_arguments(parser, "study")

    def run(self, given: Namespace) -> Outcome:
        return report_outcome(given, lambda: document_of(Study.named(given.study)))
