"""Opening and closing studies."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import islice
from typing import Any, Self

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from annotation.judging.models import Entry, Guideline, Item, Member, Seat, Study, Task
from annotation.judging.models.studies import ANSWERS_PER_ITEM, StudyRun
from annotation.judging.planning import item_for, reasons_for
from modeling.arrays import text_hash
from modeling.errors import InputError
from modeling.experiments.models import Corpus, Run

DEFAULT_TOP = 300
MAX_TOP = 200_000
MAX_SEED = 2**32 - 1
_KEYS_PER_QUERY = 5_000


@dataclass(frozen=True)
class Design:
    kind: str = Study.Kind.FACTS
    scope: str = Study.Scope.ALL
    test_set: str = Study.TestSet.FULL
    top: int = DEFAULT_TOP
    sample: int | None = None  # Of each of a selector study's samples. By default, `top`.
    seed: int = 0
    fresh: bool = False

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        return cls(**{field.name: options[field.name] for field in fields(cls)})


def create_study(
    name: str,
    runs: Sequence[Run],
    annotators: Sequence[User],
    design: Design,
    *,
    adjudicator: User | None = None,
    user: User | None = None,
) -> Study:
    Study.check_new_name(name)
    runs, annotators = list(dict.fromkeys(runs)), list(dict.fromkeys(annotators))
    _check(runs, annotators, design)
    study = Study(
        name=name,
        corpus=runs[0].corpus,
        kind=design.kind,
        scope=design.scope,
        test_set=design.test_set,
        top=design.top,
        seed=design.seed,
        fresh=design.fresh,
        adjudicator=adjudicator,
        created_by=user,
    )
    # Planned before the transaction, which on SQLite holds up every annotator.
    stored = study.corpus.open()
    results = {run.pk: run.results() for run in runs}
    reasons = list(reasons_for(study, stored, results, design.sample or design.top))
    items = {question: item_for(stored, question) for question in {r.question for r in reasons}}
    if not items:
        raise InputError("These runs have no predictions in that scope and test set.")
    queue = sorted(items.values(), key=lambda item: text_hash(f"{design.seed} {item.key}"))

    with Study.taking_name(name):
        study.guideline = _current_guideline(study.corpus)
        tasks = _tasks_for(study, queue)
        study.own_items = sum(task.state == Task.State.OPEN for task in tasks.values())
        study.save()
        Task.objects.bulk_create(tasks.values())
        StudyRun.objects.bulk_create(StudyRun(study=study, run=run) for run in runs)
        Member.objects.bulk_create(Member(study=study, user=each) for each in annotators)
        Entry.objects.bulk_create(
            Entry(task=tasks[items[reason.question].key], role=reason.role, **reason.fields)
            for reason in reasons
        )
    return study


@transaction.atomic
def close_study(study: Study) -> None:
    study.lock()
    Seat.objects.filter(member__study=study).exclude(answer="").update(locked=True)
    study.closed_at = study.closed_at or timezone.now()
    study.save(update_fields=["closed_at"])


def _check(runs: Sequence[Run], annotators: Collection[User], design: Design) -> None:
    if len({run.corpus_id for run in runs}) != 1:
        raise InputError("A study needs one or more runs, all on the same corpus.")
    if len(annotators) < ANSWERS_PER_ITEM:
        raise InputError("A study needs at least two different annotators.")
    if not all(1 <= size <= MAX_TOP for size in (design.top, design.sample) if size is not None):
        raise InputError(f"The top N and the sample size must be from 1 to {MAX_TOP:,}.")
    if not 0 <= design.seed <= MAX_SEED:
        raise InputError(f"The seed must be from 0 to {MAX_SEED:,}.")
    corpus = runs[0].corpus
    if design.test_set == Study.TestSet.FILTERED and not corpus.summary["test"]["described_pairs"]:
        raise InputError(f"“{corpus}” has no filtered test set: that needs entity descriptions.")
    for run in runs:
        if design.kind == Study.Kind.SELECTOR and not run.selects:
            raise InputError(f"“{run}” selects no sentences, so it cannot enter a selector study.")


def _current_guideline(corpus: Corpus) -> Guideline:
    corpus.guidelines.get_or_create(version=1, defaults={"text": Guideline.FIRST_TEXT})
    return corpus.guidelines.latest("version")


def _tasks_for(study: Study, queue: Sequence[Item]) -> dict[str, Task]:
    """An unsaved task for each item, by key and in the order of the queue."""
    for item in queue:
        item.guideline = study.guideline
    Item.objects.bulk_create(queue, ignore_conflicts=True)
    item_ids: dict[str, int] = {}
    keys = (item.key for item in queue)
    while batch := list(islice(keys, _KEYS_PER_QUERY)):
        item_ids.update(study.guideline.items.filter(key__in=batch).values_list("key", "pk"))

    tasks = {item.key: Task(study=study, item_id=item_ids[item.key]) for item in queue}
    earlier = {} if study.fresh else _settled_by_people(study.guideline)
    for task in tasks.values():
        if source := earlier.get(task.item_id):
            task.inherited_from_id, task.verdict = source
            task.state, task.basis = Task.State.SETTLED, Task.Basis.INHERITANCE
            task.settled_at, task.free_seats = timezone.now(), 0
    return tasks


def _settled_by_people(guideline: Guideline) -> dict[int, tuple[int, str]]:
    """Each item's latest verdict, and the task that reached it."""
    settled = (
        Task.objects.filter(study__guideline=guideline, state=Task.State.SETTLED, simulated=False)
        .exclude(basis=Task.Basis.INHERITANCE)
        .order_by("settled_at")
        .values_list("item_id", "pk", "verdict")
    )
    return {item_id: (task_id, verdict) for item_id, task_id, verdict in settled}
