"""Opening a study, changing it on the way, and closing it."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.utils import timezone

from annotation.judging import target
from annotation.judging.design import Design, check_runs, check_target
from annotation.judging.enrolment import enrol
from annotation.judging.members import add_member, invite, reshare
from annotation.judging.models import ANSWERS_PER_ITEM, Entry, Seat, Study
from annotation.judging.planning import plan_for
from modeling.errors import InputError
from modeling.experiments.models import Run


def create_study(
    name: str,
    runs: Sequence[Run],
    annotators: Sequence[User],
    design: Design,
    *,
    invitations: int = 0,
    adjudicator: User | None = None,
    user: User | None = None,
) -> Study:
    Study.check_new_name(name)
    annotators = list(dict.fromkeys(annotators))
    if len(annotators) + invitations < ANSWERS_PER_ITEM:
        raise InputError("A study needs at least two different annotators, named or invited.")
    # Planned before the transaction, which on SQLite holds up every annotator.
    study, plan = design.draft(runs)
    study.name, study.adjudicator, study.created_by = name, adjudicator, user
    with Study.taking_name(name):
        study.save()
        with study.locked():
            enrol(study, plan)
            target.replan(study)
            for annotator in annotators:
                add_member(study, annotator)
            for _ in range(invitations):
                invite(study)
    return study


def add_runs(study: Study, runs: Sequence[Run]) -> None:
    """Only the items that the study lacks are added."""
    check_runs(study, runs)
    sample = Entry.objects.filter(task__study=study, role=Entry.Role.DISTANT_SENTENCE).count()
    plan = plan_for(study, list(dict.fromkeys(runs)), sample)
    with study.locked():
        study.check_open()
        if joined := study.runs.filter(pk__in=[run.pk for run in runs]).first():
            raise InputError(f"“{joined}” is in the study “{study}” already.")
        enrol(study, plan)
        target.replan(study)
        reshare(study)


def set_target(study: Study, half_width: float | None) -> None:
    """With none, every item is judged."""
    check_target(study, half_width)
    with study.locked():
        _change(study, target=half_width)
        target.replan(study)
        reshare(study)


def set_paused(study: Study, paused: bool) -> None:
    """A pause stops answers. Disagreements can still be settled."""
    _change(study, paused=paused)


def set_adjudicator(study: Study, adjudicator: User | None) -> None:
    _change(study, adjudicator=adjudicator)


def close_study(study: Study) -> None:
    with study.locked():
        Seat.objects.filter(member__study=study).exclude(answer="").update(locked=True)
        study.closed_at = study.closed_at or timezone.now()
        study.save(update_fields=["closed_at"])


def _change(study: Study, **values: object) -> None:
    with study.locked():
        study.check_open()
        for name, value in values.items():
            setattr(study, name, value)
        study.save(update_fields=list(values))
