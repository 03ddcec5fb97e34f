"""Who judged a study, in counts and without names."""

from django.db.models import Count, Exists, F, OuterRef, Q

from annotation.judging.models import Judgement, Seat, Study, Task
from annotation.reports.measures import Row


def annotator_counts(study: Study, *, any_simulated: bool) -> Row:
    """A member who has answered nothing but check items did not annotate."""
    answers = Seat.objects.filter(member=OuterRef("pk"), task__expected="").exclude(answer="")
    annotators = list(study.members.filter(Exists(answers)))
    simulated = Judgement.objects.filter(
        task__study=study, simulated=True, kind=Judgement.Kind.ANSWER
    )
    return {
        "annotators": len(annotators),
        "researchers_annotating": sum(member.researcher for member in annotators),
        "inherited_from_researchers": study.tasks.filter(
            by_researcher=True, basis=Task.Basis.INHERITANCE
        ).count(),
        "annotators_left": sum(member.left_at is not None for member in annotators),
        "annotators_simulated": sum(
            # To find that there is none, the database would read every judgement.
            any_simulated and simulated.filter(user=member.user_id).exists()
            for member in annotators
        ),
    }


def checks_of(study: Study) -> Row:
    return study.tasks.exclude(expected="").aggregate(
        items=Count("pk", distinct=True, filter=Q(seats__answer__gt="")),
        answers=Count("seats", filter=Q(seats__answer__gt="")),
        right=Count("seats", filter=Q(seats__answer=F("expected"))),
    )
