from argparse import ArgumentParser, Namespace
from pathlib import Path

from annotation.judging.answers import member_of
from annotation.judging.models import Study
from annotation.judging.sheets import FORMATS, Sheet, check_replaceable, write_sheet
from dsre_app.accounts import user_named
from dsre_app.management.base import Outcome, WorkbenchCommand, output_file, table_format, wrote


class Command(WorkbenchCommand):
    help = "Write the blind sheet of a study's items."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")
        parser.add_argument(
            "--output",
            type=Path,
            required=True,
            help=".csv, .tsv, .xlsx, or .json for Label Studio",
        )
        reader = parser.add_mutually_exclusive_group()
        reader.add_argument("--annotator", help="only the items that they have yet to answer")
        reader.add_argument("--disputed-for", metavar="USER", help="only the disputes they may see")

    def run(self, given: Namespace) -> Outcome:
        study = Study.named(given.study)
        if given.disputed_for:
            sheet = Sheet.of_disputes(study, user_named(given.disputed_for))
        elif given.annotator:
            sheet = Sheet.of_member(member_of(study, user_named(given.annotator)))
        else:
            sheet = Sheet.of_study(study)
        extension = table_format(given.output, FORMATS)
        check_replaceable(given.output)
        with output_file(given.output) as file:
            count = write_sheet(file, sheet, extension)
        return wrote(given.output, count, "items")
