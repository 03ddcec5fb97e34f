"""Changing tasks: load what a batch of submissions touches, apply the rules, write once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from annotation.judging import target
from annotation.judging.models import ANSWERS_PER_ITEM, Judgement, Seat, Study, Task
from annotation.judging.models.items import DECISIVE
from modeling.errors import InputError, refuse_any
from modeling.experiments import rows
from modeling.textfiles import printable_lines

MAX_NOTE_LENGTH = 5_000
_TASKS_PER_BATCH = 2_000
_LAST_ID = 2**63 - 1
_LONGEST_MILLISECONDS = 2**31 - 1
_TASK_FIELDS = ("position", "free_seats", "state", "verdict", "basis", "settled_at", "simulated")
_SEAT_FIELDS = (
    *("member_id", "claimed_at", "answer", "note", "support"),
    *("locked", "stance", "informed"),
)
_task_values, _seat_values = attrgetter(*_TASK_FIELDS), attrgetter(*_SEAT_FIELDS)


@dataclass(frozen=True)
class Submission:
    task_id: int
    verdict: str = ""
    note: str = ""
    support: int | None = None  # The number of the sentence behind a yes, from 1.
    milliseconds: int | None = None
    token: UUID | None = None
    simulated: bool = False
    replaces: str | None = None  # The answer that the form showed as stored, which may be none.
    origin: str = ""  # Starts any message about it: a sheet's file and line.

    @property
    def from_sheet(self) -> bool:
        return bool(self.origin)

    @property
    def plain_note(self) -> str:
        return printable_lines(self.note)


class Ledger:
    """One person's changes to some tasks of a study, held in memory until `save`."""

    def __init__(self, study: Study, user: User, task_ids: Iterable[int]) -> None:
        self.study, self.user = study, user
        asked = {each for each in task_ids if 0 < each <= _LAST_ID}
        found = _tasks_on_the_items_of(list(asked))
        self.tasks = {t.pk: t for t in found if t.pk in asked and t.study_id == study.pk}
        self._elsewhere = [task for task in found if task.study_id != study.pk]
        self.seats: dict[int, list[Seat]] = defaultdict(list)
        seats = _seats(list(self.tasks))
        for seat in seats:
            self.seats[seat.task_id].append(seat)
        self._stored_tasks = {task.pk: _task_values(task) for task in self.tasks.values()}
        self._stored_seats = {seat.pk: _seat_values(seat) for seat in seats}
        self.judgements: list[Judgement] = []
        self.surplus = self.claims = 0

    @cached_property
    def items_seen_elsewhere(self) -> set[int]:
        """The items on which another study has shown this person a partner's answer."""
        items = {t.pk: t.item_id for t in self._elsewhere if t.state != Task.State.OPEN}
        if not items:
            return set()
        own = set(self.user.memberships.values_list("pk", flat=True))
        return {items[s.task_id] for s in _seats(list(items)) if s.locked and s.member_id in own}

    @cached_property
    def _said(self) -> dict[int, list[Judgement]]:
        """By this person, on each task."""
        said = defaultdict(list)
        for judgement in _histories(list(self.tasks)):
            if judgement.user_id == self.user.pk:
                said[judgement.task_id].append(judgement)
        return said

    def task_of(self, submission: Submission) -> Task:
        if submission.task_id not in self.tasks:
            raise InputError(f"The study “{self.study}” has no item {submission.task_id}.")
        return self.tasks[submission.task_id]

    def is_repeat(self, submission: Submission) -> bool:
        """Whether a submit or a sheet's row is stored already, even if others have followed it."""
        if submission.token is None:
            return False
        said = [(e.token, e.verdict, e.note, e.support) for e in self._said[submission.task_id]]
        this = submission.token, submission.verdict, submission.plain_note, submission.support
        # Yes, no, yes from one form is a change of mind each time, not a repeat.
        return this in said and (said[-1] == this or said[-1][0] != submission.token)

    def is_stale(self, submission: Submission, stored: str) -> bool:
        """Whether another form has stored an answer since this one was shown."""
        if submission.replaces is None or submission.replaces == stored:
            return False
        return self._said[submission.task_id][-1].token != submission.token

    def record(self, task: Task, kind: Judgement.Kind, submission: Submission) -> None:
        if len(submission.note) > MAX_NOTE_LENGTH:
            raise InputError(f"A note may have at most {MAX_NOTE_LENGTH:,} characters.")
        judgement = Judgement(
            task=task,
            user=self.user,
            kind=kind,
            verdict=submission.verdict,
            note=submission.plain_note,
            support=submission.support,
            milliseconds=submission.milliseconds
            and min(submission.milliseconds, _LONGEST_MILLISECONDS),
            token=submission.token,
            simulated=submission.simulated,
        )
        task.simulated |= submission.simulated
        self.judgements.append(judgement)

    def review(self, task: Task) -> None:
        """Settles or disputes a task by where its two annotators stand."""
        seats = [seat for seat in self.seats[task.pk] if seat.answer]
        if task.expected or len(seats) < ANSWERS_PER_ITEM or task.basis == Task.Basis.ADJUDICATION:
            return
        first, second = seats
        if first.stance != second.stance or first.stance not in DECISIVE:
            set_outcome(task, Task.State.DISPUTED)
        else:
            blind = first.answer == second.answer == first.stance
            basis = Task.Basis.AGREEMENT if blind else Task.Basis.DISCUSSION
            set_outcome(task, Task.State.SETTLED, first.stance, basis)

    def save(self) -> None:
        tasks = [t for t in self.tasks.values() if _task_values(t) != self._stored_tasks[t.pk]]
        seats = [seat for of_task in self.seats.values() for seat in of_task]
        changed = [s for s in seats if s.pk and _seat_values(s) != self._stored_seats[s.pk]]
        rows.write(
            rows.updating(tasks, *_TASK_FIELDS),
            rows.updating(changed, *_SEAT_FIELDS),
            rows.inserting([seat for seat in seats if not seat.pk]),
            rows.inserting(self.judgements),
        )


Rule = Callable[[Ledger, Task, Submission], None]


class Applied(NamedTuple):
    added: list[Judgement]
    surplus: int  # Rows of a sheet for items that others had finished in the meantime.
    claims: int  # Answers to the item that the queue had served.


def apply(rule: Rule, study: Study, user: User, submissions: Sequence[Submission]) -> Applied:
    """All of the submissions or, if the rule refuses any, none."""
    added, surplus, claims, problems = [], 0, 0, []
    with study.locked():
        for first in range(0, len(submissions), _TASKS_PER_BATCH):
            batch = submissions[first : first + _TASKS_PER_BATCH]
            ledger = Ledger(study, user, (submission.task_id for submission in batch))
            for submission in batch:
                try:
                    rule(ledger, ledger.task_of(submission), submission)
                except InputError as error:
                    problems.append(f"{submission.origin}{error}")
            ledger.save()
            added += ledger.judgements
            surplus += ledger.surplus
            claims += ledger.claims
        if added or problems:  # What is stored already may be repeated, even after the close.
            study.check_open()
        refuse_any(problems)
        rows.analyze(len(added), Task, Seat, Judgement)
        if added and study.target:
            target.review(study)
    return Applied(added, surplus, claims)


def set_outcome(task: Task, state: Task.State, verdict: str = "", basis: str = "") -> None:
    task.state, task.verdict, task.basis = state, verdict, basis
    task.settled_at = timezone.now() if verdict else None


@rows.prepared
def _tasks_on_the_items_of(tasks: list[int]) -> QuerySet[Task]:
    return Task.objects.filter(item__in=Task.objects.filter(pk__in=tasks).values("item"))


@rows.prepared
def _seats(tasks: list[int]) -> QuerySet[Seat]:
    return Seat.objects.filter(task__in=tasks)


@rows.prepared
def _histories(tasks: list[int]) -> QuerySet[Judgement]:
    return Judgement.objects.filter(task__in=tasks)
