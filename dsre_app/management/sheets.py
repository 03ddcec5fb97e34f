"""What the two commands that read a sheet of verdicts share."""

from argparse import ArgumentParser
from pathlib import Path

from dsre_app.management.base import Outcome


def add_sheet_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("study")
    parser.add_argument("file", type=Path, help="a table with the columns item and verdict")
    parser.add_argument("--simulated", action="store_true", help="no person gave these verdicts")


def sheet_outcome(read: int, stored: int) -> Outcome:
    return Outcome(
        f"Stored {stored:,} verdicts; {read - stored:,} were stored already.",
        {"stored": stored, "unchanged": read - stored},
    )
