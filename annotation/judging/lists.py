"""A study's frozen lists, with their verdicts as they stand. Annotators never see them."""

from collections import defaultdict
from typing import NamedTuple

from annotation.judging.models import Entry, Study, Task, Verdict
from annotation.stats.sampling import prefix_length
from modeling.predictions import Decision

_RIGHT: dict[str, bool] = {Verdict.YES: True, Verdict.NO: False}
_COLUMNS = (
    *("task__verdict", "task", "task__simulated"),
    *("gold", "tied_with_next", "decision", "task__cohort"),
)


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


def judged_lists(study: Study, look: float | None = None) -> Lists:
    """The entries of each role and run, best first where they are ranked.

    The sample ends at the position `look`, which by default is the one that met the target, if any.
    """
    if look is None and study.target_met_at:
        look = study.next_look
    entries = Entry.objects.filter(task__study=study).order_by("rank")
    sampled = _sampled_tasks(study, look)
    lists: Lists = defaultdict(list)
    for role, run, verdict, task, *rest in entries.values_list("role", "run", *_COLUMNS):
        judged = Judged._make((_RIGHT.get(verdict), task, *rest, task in sampled))
        if judged.decision == Decision.UNLABELED and role == Entry.Role.SELECTED:
            # With no sentence selected, none states the fact, whatever its whole bag does.
            judged = judged._replace(right=False, simulated=False, cohort=None, sampled=False)
        lists[role, run].append(judged)
    return lists


def _sampled_tasks(study: Study, look: float | None) -> set[int]:
    queue = study.tasks.filter(cohort__isnull=False).order_by("position")
    cohorts = defaultdict(list)
    is_open = Task.State.OPEN.value
    for cohort, task, position, state in queue.values_list("cohort", "pk", "position", "state"):
        cohorts[cohort].append((task, position, state != is_open))
    sampled: set[int] = set()
    for rows in cohorts.values():
        tasks, positions, finished = zip(*rows, strict=True)
        sampled.update(tasks[: prefix_length(positions, finished, look)])
    return sampled
