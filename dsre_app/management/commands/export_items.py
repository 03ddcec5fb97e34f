from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from annotation.judging.answers import disclosure, member_of
from annotation.judging.models import Study
from annotation.judging.queue import unanswered_by
from annotation.judging.resolution import disputes_for
from annotation.judging.sheets import check_replaceable, own_tasks, sheet_rows
from dsre_app.accounts import user_named
from dsre_app.management.base import Outcome, WorkbenchCommand, save_table


class Command(WorkbenchCommand):
    help = "Write the blind sheet of a study's items."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--output", type=Path, required=True, help=".csv or .tsv")
        reader = parser.add_mutually_exclusive_group()
        reader.add_argument("--annotator", help="only the items that they have yet to answer")
        reader.add_argument("--disputed-for", metavar="USER", help="only the disputes they may see")

    def run(self, given: Namespace) -> Outcome:
        study = Study.named(given.study)
        check_replaceable(given.output)
        with ExitStack() as showing:
            if given.disputed_for:
                reader = user_named(given.disputed_for)
                showing.enter_context(disclosure(study, reader))
                tasks = disputes_for(study, reader)
            elif given.annotator:
                tasks = unanswered_by(member_of(study, user_named(given.annotator)))
            else:
                tasks = own_tasks(study)
            return save_table(given.output, sheet_rows(tasks), tasks.count(), "items")
