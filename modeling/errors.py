"""The error that users are meant to read."""

from collections.abc import Sequence
from pathlib import Path

MOST_PROBLEMS_SHOWN = 10


class InputError(Exception):
    """Something the user gave or asked for cannot be used. The message says why."""


def at_line(path: Path, line: int, cause: str) -> str:
    return f"{path.name}, line {line}: {cause}"


def refuse_any(problems: Sequence[str]) -> None:
    """Report a file's problems together, so that one round of edits can fix them."""
    if not problems:
        return
    lines = list(problems[:MOST_PROBLEMS_SHOWN])
    if hidden := len(problems) - len(lines):
        lines.append(f"… and {hidden:,} more.")
    raise InputError("\n".join(lines))
