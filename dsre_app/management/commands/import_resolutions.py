from argparse import ArgumentParser, Namespace

from annotation.judging.models import Study
from annotation.judging.resolution import decide
from annotation.judging.sheets import read_sheet
from dsre_app.accounts import user_named
from dsre_app.management.base import Outcome, WorkbenchCommand
from dsre_app.management.sheets import add_sheet_arguments, sheet_outcome


class Command(WorkbenchCommand):
    help = "Store final verdicts on disputed items from a sheet."

    def arguments(self, parser: ArgumentParser) -> None:
        add_sheet_arguments(parser)
        parser.add_argument("--user", required=True, help="a researcher or the adjudicator")

    def run(self, given: Namespace) -> Outcome:
        study, user = Study.named(given.study), user_named(given.user)
        submissions = read_sheet(given.file, simulated=given.simulated)
        return sheet_outcome(len(submissions), decide(study, user, submissions))
