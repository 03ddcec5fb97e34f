from argparse import ArgumentParser, Namespace
from functools import partial

from annotation.judging.answers import member_of, record_answers
from annotation.judging.models import Study
from dsre_app.accounts import user_named
from dsre_app.management.base import Outcome, WorkbenchCommand
from dsre_app.management.sheets import add_sheet_arguments, import_sheet


class Command(WorkbenchCommand):
    help = "Store an annotator's answers from a sheet."

    def arguments(self, parser: ArgumentParser) -> None:
        add_sheet_arguments(parser)
        parser.add_argument("--annotator", required=True)

    def run(self, given: Namespace) -> Outcome:
        member = member_of(Study.named(given.study), user_named(given.annotator))
        return import_sheet(given, partial(record_answers, member))
