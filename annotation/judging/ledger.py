"""Changing tasks: load what a batch of submissions touches, apply the rules, write once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Model
from django.utils import timezone

from annotation.judging.models import Judgement, Seat, Study, Task
from annotation.judging.models.items import DECISIVE
from annotation.judging.models.studies import ANSWERS_PER_ITEM
from modeling.errors import InputError, refuse_any
from modeling.textfiles import printable

MAX_NOTE_LENGTH = 5_000
_TASKS_PER_BATCH = 2_000
_TASK_FIELDS = ("free_seats", "state", "verdict", "basis", "settled_at", "simulated")
_SEAT_FIELDS = ("member", "claimed_at", "answer", "note", "locked", "stance", "informed")


@dataclass(frozen=True)
class Submission:
    task_id: int
    verdict: str = ""
    note: str = ""
    milliseconds: int | None = None
    token: UUID | None = None
    simulated: bool = False
    origin: str = ""  # Starts any message about it: a sheet's file and line.

    @property
    def from_sheet(self) -> bool:
        return bool(self.origin)

    @property
    def plain_note(self) -> str:
        return "\n".join(map(printable, self.note.splitlines())).strip()


class Ledger:
    """One person's changes to some tasks of a study, held in memory until `save`."""

    def __init__(self, study: Study, user: User, task_ids: Iterable[int]) -> None:
        self.study, self.user = study, user
        self.tasks = {task.pk: task for task in study.tasks.filter(pk__in=set(task_ids))}
        self.seats: dict[int, list[Seat]] = defaultdict(list)
        for seat in Seat.objects.filter(task__in=self.tasks):
            self.seats[seat.task_id].append(seat)
        self.judgements: list[Judgement] = []
        self.surplus = 0

    @cached_property
    def items_seen_elsewhere(self) -> set[int]:
        """The items on which another study has shown this person a partner's answer."""
        seats = Seat.objects.filter(
            task__item__in=[task.item_id for task in self.tasks.values()], locked=True
        ).exclude(task__state=Task.State.OPEN)
        # Whose seat it is is checked here, or the database would start from all of their seats.
        held = seats.values_list("task__item", "member__user")
        return {item for item, user in held if user == self.user.pk}

    def task_of(self, submission: Submission) -> Task:
        if submission.task_id not in self.tasks:
            raise InputError(f"The study “{self.study}” has no item {submission.task_id}.")
        return self.tasks[submission.task_id]

    def is_repeat(self, submission: Submission) -> bool:
        """Whether a form's submit is stored already, even if others have followed it."""
        if submission.token is None or submission.from_sheet:
            return False
        history = Judgement.objects.filter(task=submission.task_id, user=self.user)
        said = list(history.values_list("token", "verdict", "note"))
        this = submission.token, submission.verdict, submission.plain_note
        # Yes, no, yes from one form is a change of mind each time, not a repeat.
        return this in said and (said[-1] == this or said[-1][0] != submission.token)

    def record(self, task: Task, kind: Judgement.Kind, submission: Submission) -> None:
        if len(submission.note) > MAX_NOTE_LENGTH:
            raise InputError(f"A note may have at most {MAX_NOTE_LENGTH:,} characters.")
        judgement = Judgement(
            task=task,
            user=self.user,
            kind=kind,
            verdict=submission.verdict,
            note=submission.plain_note,
            milliseconds=submission.milliseconds,
            token=submission.token,
            simulated=submission.simulated,
        )
        task.simulated |= submission.simulated
        self.judgements.append(judgement)

    def review(self, task: Task) -> None:
        """Settles or disputes a task by where its two annotators stand."""
        seats = [seat for seat in self.seats[task.pk] if seat.answer]
        if len(seats) < ANSWERS_PER_ITEM or task.basis == Task.Basis.ADJUDICATION:
            return
        first, second = seats
        if first.stance != second.stance or first.stance not in DECISIVE:
            set_outcome(task, Task.State.DISPUTED)
        else:
            blind = first.answer == second.answer == first.stance
            basis = Task.Basis.AGREEMENT if blind else Task.Basis.DISCUSSION
            set_outcome(task, Task.State.SETTLED, first.stance, basis)

    def save(self) -> None:
        changed = {judgement.task_id: judgement.task for judgement in self.judgements}
        seats = [seat for task_id in changed for seat in self.seats[task_id]]
        _upsert(Task, list(changed.values()), _TASK_FIELDS)
        _upsert(Seat, seats, _SEAT_FIELDS)
        Judgement.objects.bulk_create(self.judgements)


Rule = Callable[[Ledger, Task, Submission], None]


class Applied(NamedTuple):
    added: list[Judgement]
    surplus: int  # Rows of a sheet for items that others had finished in the meantime.


def apply(rule: Rule, study: Study, user: User, submissions: Sequence[Submission]) -> Applied:
    """All of the submissions or, if the rule refuses any, none."""
    added, surplus, problems = [], 0, []
    with transaction.atomic():
        study.lock()
        for first in range(0, len(submissions), _TASKS_PER_BATCH):
            batch = submissions[first : first + _TASKS_PER_BATCH]
            ledger = Ledger(study, user, (submission.task_id for submission in batch))
            for submission in batch:
                try:
                    task = ledger.task_of(submission)
                    if not ledger.is_repeat(submission):
                        rule(ledger, task, submission)
                except InputError as error:
                    problems.append(f"{submission.origin}{error}")
            ledger.save()
            added += ledger.judgements
            surplus += ledger.surplus
        if added or problems:  # What is stored already may be repeated, even after the close.
            study.check_open()
        refuse_any(problems)
    return Applied(added, surplus)


def set_outcome(task: Task, state: Task.State, verdict: str = "", basis: str = "") -> None:
    task.state, task.verdict, task.basis = state, verdict, basis
    task.settled_at = timezone.now() if verdict else None


def _upsert(model: type[Model], rows: Sequence[Model], fields: Sequence[str]) -> None:
    # Many times quicker than bulk_update, which builds a CASE for every field of every row.
    model._default_manager.bulk_create(
        rows, update_conflicts=True, unique_fields=["pk"], update_fields=fields
    )
