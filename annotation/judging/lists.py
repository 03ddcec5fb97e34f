"""A study's frozen lists, with their verdicts as they stand. Annotators never see them."""

from collections import defaultdict
from typing import NamedTuple

from annotation.judging.models import Entry, Study, Verdict

_RIGHT: dict[str, bool] = {Verdict.YES: True, Verdict.NO: False}


class Judged(NamedTuple):
    """An entry with its task's verdict."""

    right: bool | None
    task: int
    simulated: bool
    gold: bool
    tied_with_next: bool
    decision: int | None


Lists = dict[tuple[str, int | None], list[Judged]]


def judged_lists(study: Study) -> Lists:
    """The entries of each role and run, best first where they are ranked."""
    columns = ("task", "task__simulated", "gold", "tied_with_next", "decision")
    entries = Entry.objects.filter(task__study=study).order_by("rank")
    lists: Lists = defaultdict(list)
    for role, run, verdict, *rest in entries.values_list("role", "run", "task__verdict", *columns):
        lists[role, run].append(Judged(_RIGHT.get(verdict), *rest))
    return lists
