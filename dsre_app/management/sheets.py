"""What the two commands that read a sheet of verdicts share."""

from argparse import ArgumentParser
from pathlib import Path

from annotation.judging.ledger import Applied
from dsre_app.management.base import Outcome


def add_sheet_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("study")
    parser.add_argument("file", type=Path, help="a table with the columns item and verdict")
    parser.add_argument("--simulated", action="store_true", help="no person gave these verdicts")


def sheet_outcome(read: int, applied: Applied) -> Outcome:
    stored, surplus = len(applied.added), applied.surplus
    unchanged = read - stored - surplus
    text = f"Stored {stored:,} verdicts; {unchanged:,} were stored already."
    if surplus:
        text += f" {surplus:,} were not needed: others had judged those items."
    return Outcome(text, {"stored": stored, "unchanged": unchanged, "not_needed": surplus})
