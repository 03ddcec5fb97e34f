"""Ending a study early, once its runs' precision is known well enough."""

from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone

from annotation.judging.lists import judged_lists
from annotation.judging.members import reshare
from annotation.judging.models import Entry, Seat, Study, Task, Verdict
from annotation.stats import stopping
from annotation.stats.stopping import Course, Rule
from modeling.experiments import rows

_OPEN, _SETTLED = Q(state=Task.State.OPEN), Q(state=Task.State.SETTLED)


def replan(study: Study) -> None:
    """Under the study's lock, after its target or its runs have changed."""
    if study.target:
        _follow(study, _advanced(study, study.target, Course()))
    else:
        study.next_look, study.horizon, study.target_met_at = None, 1, None
        study.save(update_fields=["next_look", "horizon", "target_met_at"])


def review(study: Study) -> None:
    """Under the study's lock, after any judgement. Between looks it is one small query."""
    if not study.target:
        return
    now = Course(study.next_look or 0, study.horizon, met=bool(study.target_met_at))
    awaited = _last_unsettled if now.horizon <= now.look else _last_open
    if not awaited(study.pk, now.look):
        _follow(study, _advanced(study, study.target, now))
    elif now.met:  # An item has been reopened.
        _follow(study, now._replace(met=False))


def _advanced(study: Study, target: float, now: Course) -> Course:
    first = study.tasks.filter(expected="").aggregate(
        finished=Min("position", filter=_OPEN, default=1.0),
        settled=Min("position", filter=~_SETTLED, default=1.0),
    )
    return _rule(study, target).advance(
        now, **first, lists_at=lambda look: judged_lists(study, look).values()
    )


def _rule(study: Study, target: float) -> Rule:
    """It rests on the lists and the order alone, so it stays the same until the next replanning."""
    runs = Entry.objects.filter(task__study=study).values("run")
    counts = runs.annotate(length=Count("pk"), unknown=Count("task__cohort"))
    later = study.tasks.filter(cohort__gt=0).values("cohort").annotate(start=Min("position"))
    start = later.order_by("-cohort").values_list("start", flat=True).first()
    share = stopping.planned_share(counts.values_list("length", "unknown"), target)
    return Rule(target, share, start or 0.0)


def _follow(study: Study, course: Course) -> None:
    moved = course.horizon != study.horizon
    newly_met = course.met and not study.target_met_at
    study.next_look, study.horizon = course.look, course.horizon
    study.target_met_at = (study.target_met_at or timezone.now()) if course.met else None
    study.save(update_fields=["next_look", "horizon", "target_met_at"])
    if moved:
        reshare(study)
    if newly_met or course.look == course.horizon < 1:
        # The desk shows that the queue has stopped, and that depends on partners' answers.
        Seat.objects.filter(member__study=study).lock_compared()


def _last_before(study: int, look: float, state: Q) -> QuerySet[Task]:
    # From the look backwards, where such a task is usually the first that the index offers.
    # Asked for `expected=""`, PostgreSQL would take another index until it has analysed the table.
    tasks = Task.objects.filter(state, study=study, position__lt=look)
    return tasks.exclude(expected__in=Verdict.values).order_by("-position")[:1]


@rows.prepared
def _last_open(study: int, look: float) -> QuerySet[Task]:
    return _last_before(study, look, _OPEN)


@rows.prepared
def _last_unsettled(study: int, look: float) -> QuerySet[Task]:
    return _last_before(study, look, ~_SETTLED)
