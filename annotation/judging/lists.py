"""A study's frozen lists, with their verdicts as they stand. Annotators never see them."""

from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from annotation.judging.models import Entry, Study, Task, Verdict
from annotation.stats.sampling import Stratum, prefix_length, strata_of

_RIGHT: dict[str, bool] = {Verdict.YES: True, Verdict.NO: False}
_standing = attrgetter("cohort", "sampled", "right")


class Judged(NamedTuple):
    """An entry with its task's verdict."""

    right: bool | None
    task: int
    simulated: bool
    gold: bool
    tied_with_next: bool
    decision: int | None
    cohort: int | None = None
    sampled: bool = False  # In the prefix of its cohort, which is a random sample.


Lists = dict[tuple[str, int | None], list[Judged]]


def judged_lists(study: Study) -> Lists:
    """The entries of each role and run, best first where they are ranked."""
    columns = ("task", "task__simulated", "gold", "tied_with_next", "decision", "task__cohort")
    entries = Entry.objects.filter(task__study=study).order_by("rank")
    sampled = _sampled_tasks(study)
    lists: Lists = defaultdict(list)
    for role, run, verdict, task, *rest in entries.values_list(
        "role", "run", "task__verdict", *columns
    ):
        lists[role, run].append(Judged(_RIGHT.get(verdict), task, *rest, task in sampled))
    return lists


def strata_in(judged: Iterable[Judged]) -> list[Stratum]:
    return strata_of(map(_standing, judged))


def _sampled_tasks(study: Study) -> set[int]:
    queue = study.tasks.filter(cohort__isnull=False).order_by("position")
    cohorts = defaultdict(list)
    for task, cohort, state in queue.values_list("pk", "cohort", "state"):
        cohorts[cohort].append((task, state))
    unfinished = Task.State.OPEN
    return {
        task
        for tasks in cohorts.values()
        for task, _ in tasks[: prefix_length([state != unfinished for _, state in tasks])]
    }
