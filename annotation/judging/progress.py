"""How far a study has come."""

from collections import Counter

from django.contrib.auth.models import User
from django.db.models import Count, Q, QuerySet

from annotation.judging.models import Study, Task


def studies_of(user: User) -> QuerySet[Study]:
    studies = Study.objects.order_by("-pk")
    if user.is_staff:
        return studies
    return studies.filter(
        Q(pk__in=user.memberships.filter(left_at=None).values("study")) | Q(adjudicator=user)
    )


def item_counts(study: Study) -> dict[str, int]:
    """These depend on everyone's answers, so show them only inside a `disclosure`."""
    counts: Counter[str] = Counter()
    tasks = study.tasks.filter(expected="")
    groups = tasks.values_list("state", "basis", "simulated").annotate(Count("pk"))
    for state, basis, simulated, count in groups:
        counts.update({"total": count, state: count, basis: count, "simulated": count * simulated})
    names = ("total", *Task.State.values, *Task.Basis.values, "simulated")
    return {name: counts[name] for name in names}
