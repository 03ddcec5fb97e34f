from argparse import ArgumentParser, Namespace
from pathlib import Path

from annotation.judging.answers import disclosure, member_of
from annotation.judging.models import Study, Task
from annotation.judging.queue import unanswered_by
from annotation.judging.resolution import disputes_for
from annotation.judging.sheets import own_tasks, sheet_rows
from dsre_app.accounts import user_named
from dsre_app.management.base import Outcome, WorkbenchCommand, save_table


class Command(WorkbenchCommand):
    help = "Write the blind sheet of a study's items."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--output", type=Path, required=True, help=".csv or .tsv")
        parser.add_argument("--annotator", help="only the items that they have yet to answer")
        parser.add_argument("--disputed", action="store_true", help="only items in dispute")

    def run(self, given: Namespace) -> Outcome:
        study = Study.named(given.study)
        user = user_named(given.annotator) if given.annotator else None
        if user and given.disputed:
            with disclosure(study, user):
                tasks = disputes_for(study, user)
                return save_table(given.output, sheet_rows(tasks), tasks.count(), "items")
        tasks = unanswered_by(member_of(study, user)) if user else own_tasks(study)
        if given.disputed:
            tasks = tasks.filter(state=Task.State.DISPUTED)
        return save_table(given.output, sheet_rows(tasks), tasks.count(), "items")
