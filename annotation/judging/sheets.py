"""Judging away from the desk: blind sheets go out, and verdicts come back."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path
from uuid import UUID

from django.db.models import QuerySet

from annotation.judging.ledger import Submission
from annotation.judging.models import Judgement, Study, Task, Verdict
from modeling.errors import InputError, at_line, refuse_any
from modeling.numbers import parse_whole_number
from modeling.tables import read_table

_ITEM_COLUMNS = ("head_id", "tail_id", "head", "tail", "relation")
_SPELLINGS = {
    Verdict.YES: ("yes", "y", "1", "1.0", "1,0", "true"),
    Verdict.NO: ("no", "n", "0", "0.0", "0,0", "false"),
    Verdict.UNSURE: ("unsure", "u", "?"),
}
_VERDICTS = {each: verdict for verdict, spellings in _SPELLINGS.items() for each in spellings}


def read_verdict(cell: str) -> Verdict:
    """A verdict as people and spreadsheets write it."""
    if verdict := _VERDICTS.get(cell.strip().casefold()):
        return verdict
    raise ValueError(f"the verdict “{cell}” is not yes, no or unsure.")


def own_tasks(study: Study) -> QuerySet[Task]:
    return study.tasks.exclude(basis=Task.Basis.INHERITANCE)


def check_replaceable(path: Path) -> None:
    """A filled sheet may be the only copy of hours of work."""
    if not (path.is_file() and path.stat().st_size):
        return
    with suppress(InputError):
        filled = read_sheet(path)
        if not filled or Judgement.objects.filter(token=filled[0].token).exists():
            return
    raise InputError(f"{path} may hold verdicts that are not stored. Choose another file.")


def sheet_rows(tasks: QuerySet[Task]) -> Iterator[tuple[object, ...]]:
    """The tasks in queue order, with nothing but what the desk shows."""
    yield "item", *_ITEM_COLUMNS, "sentences", "verdict"
    fields = (f"item__{name}" for name in (*_ITEM_COLUMNS, "sentences"))
    for *cells, sentences in tasks.order_by("position", "pk").values_list("pk", *fields).iterator():
        yield *cells, "\n".join(sentence["text"] for sentence in sentences), ""


def read_sheet(path: Path, *, simulated: bool = False) -> list[Submission]:
    """The rows that have a verdict. Their token stands for the file's content."""
    submissions: dict[int, Submission] = {}
    problems = []
    for row in read_table(path, ("item", "verdict"), ("note",)):
        cells = row.cells
        if not cells["verdict"]:
            continue
        origin = at_line(path, row.line, "")
        try:
            task_id = parse_whole_number(cells["item"], "item")
            verdict = read_verdict(cells["verdict"])
        except ValueError as error:
            problems.append(f"{origin}{error}")
            continue
        submission = Submission(task_id, verdict, cells["note"], simulated=simulated, origin=origin)
        if submissions.setdefault(task_id, submission).verdict != verdict:
            problems.append(f"{origin}item {task_id} has another verdict further up.")
    refuse_any(problems)
    token = UUID(bytes=blake2b(path.read_bytes(), digest_size=16).digest())
    return [replace(submission, token=token) for submission in submissions.values()]
