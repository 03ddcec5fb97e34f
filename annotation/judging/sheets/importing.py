"""Storing a sheet's verdicts, and knowing whether that has been done."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from annotation.judging.ledger import Applied, Submission
from annotation.judging.models import Judgement
from annotation.judging.sheets.reading import read_sheet
from modeling.errors import InputError

Store = Callable[[Sequence[Submission]], Applied]


class Receipt(NamedTuple):
    stored: int
    unchanged: int
    not_needed: int

    def __str__(self) -> str:
        if not any(self):
            return "Stored nothing: the file has no verdicts."
        text = f"Verdicts stored: {self.stored:,}."
        if not self.stored:
            text = "Stored nothing new."
        if self.unchanged:
            text += f" Stored already: {self.unchanged:,}."
        if self.not_needed:
            text += f" Not needed, since others had judged those items: {self.not_needed:,}."
        return text


def store_sheet(
    path: Path,
    store: Store,
    *,
    from_user: str = "",
    simulated: bool = False,
    read: Callable[..., list[Submission]] = read_sheet,
) -> Receipt:
    """`store` takes the verdicts as answers or as decisions: all of them, or none."""
    submissions = read(path, from_user=from_user, simulated=simulated)
    applied = store(submissions)
    stored = len(applied.added)
    return Receipt(stored, len(submissions) - stored - applied.surplus, applied.surplus)


def check_replaceable(path: Path) -> None:
    """A filled sheet may be the only copy of hours of work."""
    if not (path.is_file() and path.stat().st_size):
        return
    with suppress(InputError):
        filled = read_sheet(path)
        if not filled or Judgement.objects.filter(token=filled[0].token).exists():
            return
    raise InputError(f"{path} may hold verdicts that are not stored. Choose another file.")
