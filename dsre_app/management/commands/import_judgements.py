from argparse import ArgumentParser, Namespace

from annotation.judging.answers import member_of, record_answers
from annotation.judging.models import Study
from annotation.judging.sheets import read_sheet
from dsre_app.accounts import user_named
from dsre_app.management.base import Outcome, WorkbenchCommand
from dsre_app.management.sheets import add_sheet_arguments, sheet_outcome


class Command(WorkbenchCommand):
    help = "Store an annotator's answers from a sheet."

    def arguments(self, parser: ArgumentParser) -> None:
        add_sheet_arguments(parser)
        parser.add_argument("--annotator", required=True)

    def run(self, given: Namespace) -> Outcome:
        member = member_of(Study.named(given.study), user_named(given.annotator))
        submissions = read_sheet(given.file, simulated=given.simulated)
        return sheet_outcome(len(submissions), record_answers(member, submissions))
