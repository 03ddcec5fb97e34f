"""How each annotator is doing. It depends on partners' answers, so it needs a `disclosure`."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import Count, Exists, F, Max, OuterRef, Q

from annotation.judging.models import Judgement, Seat, Study, Task, Verdict
from annotation.judging.queue import unanswered_by


def annotators_of(study: Study) -> list[dict[str, Any]]:
    partner = Seat.objects.filter(task=OuterRef("task")).exclude(pk=OuterRef("pk"))
    check = ~Q(task__expected="")
    blind = ~Q(task__state=Task.State.OPEN) & Q(informed=False)
    blind &= ~Q(Exists(partner.filter(informed=True)))
    counted = {
        "yes": Q(answer=Verdict.YES),
        "unsure": Q(answer=Verdict.UNSURE),
        "compared": blind,
        "agreed": blind & Q(Exists(partner.filter(answer=OuterRef("answer")))),
        "checks": check,
        "checks_right": check & Q(answer=F("task__expected")),
    }
    seats = Seat.objects.filter(member__study=study).exclude(answer="").values("member")
    totals = {name: Count("pk", filter=condition) for name, condition in counted.items()}
    tallies: Iterable[Mapping[str, Any]] = seats.annotate(**totals)
    counts = {row["member"]: {name: row[name] for name in counted} for row in tallies}
    said = Judgement.objects.filter(task__study=study).order_by().values_list("user")
    last_active = dict(said.annotate(Max("created_at")))
    members = list(study.members.select_related("user").order_by("pk"))
    for member in members:  # Others may have done part of their share.
        member.share = min(member.share, member.answered + unanswered_by(member).count())
    return [
        {
            "user": member.user.username,
            "left": member.left_at is not None,
            "answered": member.answered,
            "share": member.answered + member.to_answer,
            "pace": member.pace,
            "seconds_left": member.seconds_left,
            "last_active": last_active.get(member.user_id),
            **counts.get(member.pk, dict.fromkeys(counted, 0)),
        }
        for member in members
    ]
