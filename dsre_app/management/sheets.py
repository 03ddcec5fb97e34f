"""What the two commands that read a sheet of verdicts share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from annotation.judging.sheets.importing import Store, store_sheet
from dsre_app.management.base import Outcome


def add_sheet_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("study")
    parser.add_argument(
        "file", type=Path, help="CSV, TSV or XLSX with item and verdict, or Label Studio's export"
    )
    parser.add_argument(
        "--from-user",
        default="",
        metavar="WHO",
        help="whose answers, if the file has several users",
    )
    parser.add_argument("--simulated", action="store_true", help="no person gave these verdicts")


def import_sheet(given: Namespace, store: Store) -> Outcome:
    receipt = store_sheet(given.file, store, from_user=given.from_user, simulated=given.simulated)
    return Outcome(str(receipt), receipt._asdict())
