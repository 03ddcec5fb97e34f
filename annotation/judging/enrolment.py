"""Putting planned items into a study: their numbers, their order and what they inherit."""

from collections.abc import Collection, Iterable, Sequence
from hashlib import sha256

import numpy as np
from django.db.models import Exists, Max, Min, OuterRef
from django.utils import timezone

from annotation.judging.models import Entry, Guideline, Item, Seat, Study, StudyRun, Task
from annotation.judging.planning import Plan
from modeling.arrays import text_hash
from modeling.errors import InputError
from modeling.experiments import rows

MAX_ITEMS = 5_000_000
_NUMBERS_PER_STUDY = 10**7
_KEYS_PER_QUERY = 5_000


def enrol(study: Study, plan: Plan) -> None:
    """Adds the plan's runs, with the items that the study lacks as a new cohort."""
    last_cohort = study.studyrun_set.aggregate(last=Max("cohort"))["last"]
    cohort = 0 if last_cohort is None else last_cohort + 1
    numbers = dict(study.tasks.filter(expected="").values_list("item__key", "pk"))
    items = [item for item in plan.items.values() if item.key not in numbers]
    earlier = inheritable(study, {item.key for item in items})
    # What is inherited may be a prefix of an earlier study's queue. In that same order, this
    # queue would begin with the items that were in dispute there, which are no random sample.
    salt = f"{cohort} {sha256(''.join(sorted(earlier)).encode()).hexdigest()}"
    tasks = new_tasks(study, items, salt)
    for key, task in tasks.items():
        numbers[key] = task.pk
        if key in earlier:
            task.inherited_from_id, task.verdict, task.by_researcher = earlier[key]
            task.state, task.basis = Task.State.SETTLED, Task.Basis.INHERITANCE
            task.settled_at, task.free_seats = timezone.now(), 0
        else:
            task.cohort = cohort
    joined = [StudyRun(study=study, run=run, cohort=cohort) for run in plan.runs]
    entries = [
        Entry(task_id=numbers[plan.items[each.question].key], role=each.role, **each.fields)
        for each in plan.reasons
        if "run_id" in each.fields or not cohort  # The samples came with the first runs.
    ]
    rows.write(rows.inserting([*tasks.values()]), rows.inserting(joined), rows.inserting(entries))
    rows.analyze(len(entries), Item, Task, Entry)


def new_tasks(study: Study, items: Iterable[Item], salt: str, span: float = 1) -> dict[str, Task]:
    """An unsaved task for each item's key, mixed in among the tasks that are still to come.

    They are spread over the next `span` of the queue, at most.
    """
    items = sorted(items, key=lambda item: item.key)
    item_ids = store_items(study.guideline, items)
    to_come = study.tasks.filter(free_seats__gt=0, cohort__isnull=False)
    start = to_come.aggregate(first=Min("position"))["first"] or 0.0
    study.members.filter(passed__gt=start).update(passed=start)

    def position(item: Item) -> float:
        return (
            start
            + min(span, 1 - start) * (text_hash(f"{study.seed} {salt} {item.key}") >> 24) / 2**40
        )

    return {
        item.key: Task(pk=number, study=study, item_id=item_ids[item.key], position=position(item))
        for item, number in zip(items, _new_numbers(study, len(items)), strict=True)
    }


def store_items(guideline: Guideline, items: Sequence[Item]) -> dict[str, int]:
    """Each key's id under this guideline."""
    ids: dict[str, int] = {}
    # Or two studies that are opened at once could both add the same item.
    Guideline.objects.select_for_update(no_key=True).only("pk").get(pk=guideline.pk)
    for first in range(0, len(items), _KEYS_PER_QUERY):
        batch = {item.key: item for item in items[first : first + _KEYS_PER_QUERY]}
        stored = guideline.items.filter(key__in=batch).values_list("key", "pk")
        missing = [batch[key] for key in sorted(batch.keys() - dict(stored.all()))]
        for item in missing:
            item.pk, item.guideline = None, guideline
        rows.write(rows.inserting(missing))
        ids.update(stored)
    return ids


def inheritable(study: Study, keys: Collection[str]) -> dict[str, tuple[int, str, bool]]:
    """For the keys that people have settled: the latest task, its verdict and `by_researcher`."""
    if study.fresh:
        return {}
    by_researcher = Seat.objects.filter(task=OuterRef("pk"), member__researcher=True)
    settled = (
        Task.objects.filter(study__guideline=study.guideline, state=Task.State.SETTLED)
        .filter(simulated=False)
        .exclude(basis=Task.Basis.INHERITANCE)
        .order_by("settled_at")
        .values_list("item__key", "pk", "verdict", Exists(by_researcher))
    )
    return {row[0]: row[1:] for row in settled if row[0] in keys}


def _new_numbers(study: Study, count: int) -> list[int]:
    """Random, or a late run's items would stand out. No two studies share one."""
    taken = np.array(study.tasks.values_list("pk", flat=True), dtype=np.int64)
    if len(taken) + count > MAX_ITEMS:
        raise InputError(f"A study may have at most {MAX_ITEMS:,} items.")
    chance = np.random.default_rng([study.seed, len(taken)])
    drawn = chance.choice(_NUMBERS_PER_STUDY, count + len(taken), replace=False)
    drawn += study.pk * _NUMBERS_PER_STUDY
    numbers: list[int] = drawn[~np.isin(drawn, taken)][:count].tolist()
    return numbers
