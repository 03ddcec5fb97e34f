"""Which items a sheet holds. It says nothing of them that the desk does not."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotation.judging.models import Item, Member, Seat, Study, Task
from annotation.judging.queue import unanswered_by
from annotation.judging.resolution import disputes_for

QUESTION = "Does at least one of these sentences state this relation between these two entities?"
FACT_COLUMNS = ("head_id", "tail_id", "head", "tail", "relation")


@dataclass(frozen=True)
class Sheet:
    study: Study
    tasks: QuerySet[Task]
    disclosed_to: User | None = None  # Who reads it, if it is one of disputes.

    @classmethod
    def of_study(cls, study: Study) -> Self:
        return cls(study, study.tasks.exclude(basis=Task.Basis.INHERITANCE))

    @classmethod
    def of_member(cls, member: Member) -> Self:
        return cls(member.study, unanswered_by(member))

    @classmethod
    def of_disputes(cls, study: Study, reader: User) -> Self:
        return cls(study, disputes_for(study, reader), reader)

    def items(self) -> Iterator[tuple[int, Item]]:
        """Each with its number, in queue order."""
        names = (*FACT_COLUMNS, "sentences")
        queue = self.tasks.order_by("position", "pk")
        for number, *values in queue.values_list("pk", *(f"item__{n}" for n in names)).iterator():
            yield number, Item(**dict(zip(names, values, strict=True)))

    def disputed_answers(self) -> dict[int, list[str]]:
        """For each item, where its two annotators stand and what they noted."""
        seats = Seat.objects.filter(task__in=self.tasks.filter(state=Task.State.DISPUTED))
        fields = ("task", "member__user__username", "answer", "stance", "note")
        answers = defaultdict(list)
        for number, name, answer, stance, note in seats.order_by("member").values_list(*fields):
            answers[number].append(f"{name}: {stance or answer}. {note}".strip())
        return answers
