"""Ending a study early, once its runs' precision is known well enough."""

from collections.abc import Iterable
from statistics import NormalDist

from django.db.models import Count
from django.utils import timezone

from annotation.judging.models import Entry, Study, Task


def planned_share(list_sizes: Iterable[int], target: float) -> float:
    """The most of the queue that can be needed, for runs with so many unsettled items each."""
    unlimited = (NormalDist().inv_cdf(0.975) / (2 * target)) ** 2 + 1 / target
    return max(unlimited / (unlimited + size) for size in (*list_sizes, float("inf")))


def replan(study: Study) -> None:
    """Under the study's lock, after its target or its runs have changed."""
    sampled = Entry.objects.filter(task__study=study, task__cohort__isnull=False)
    sizes = dict(sampled.values_list("run").annotate(Count("pk"))).values()
    study.horizon = planned_share(sizes, study.target) if study.target else 1
    study.save(update_fields=["horizon"])
    review(study)


def review(study: Study) -> None:
    """Under the study's lock, after any judgement."""
    served = study.tasks.filter(position__lt=study.horizon, expected="")
    met = study.target and not served.exclude(state=Task.State.SETTLED).exists()
    study.target_met_at = (study.target_met_at or timezone.now()) if met else None
    study.save(update_fields=["target_met_at"])
