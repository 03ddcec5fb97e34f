from argparse import ArgumentParser, Namespace
from functools import partial

from annotation.judging.models import Study
from annotation.judging.resolution import decide
from dsre_app.accounts import user_named
from dsre_app.management.base import Outcome, WorkbenchCommand
from dsre_app.management.sheets import add_sheet_arguments, import_sheet


class Command(WorkbenchCommand):
    help = "Store final verdicts on disputed items from a sheet."

    def arguments(self, parser: ArgumentParser) -> None:
        add_sheet_arguments(parser)
        parser.add_argument("--user", required=True, help="a researcher or the adjudicator")

    def run(self, given: Namespace) -> Outcome:
        study, user = Study.named(given.study), user_named(given.user)
        return import_sheet(given, partial(decide, study, user))
