"""Disputes. Each call here discloses partners' answers, and so locks the caller's own."""

from collections.abc import Callable

from django.contrib.auth.models import User
from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.judging import resolution
from annotation.judging.answers import disclosure
from annotation.judging.ledger import Submission
from annotation.judging.models import Judgement, Seat, Study, Task, Verdict
from annotation.judging.models.items import DECISIVE
from dsre_app.api.access import open_to
from dsre_app.api.base import Endpoints, PageQuery
from dsre_app.api.endpoints.judging import Remark
from dsre_app.api.questions import Claim, Question, claims_only

DISCUSSANTS = "an item's two annotators, the adjudicator and researchers"
_SEATS = Prefetch("seats", Seat.objects.select_related("member__user").order_by("member"))
_HISTORY = Prefetch("history", Judgement.objects.select_related("user"))


class Stance(serializers.ModelSerializer[Seat]):
    user = serializers.CharField(source="member.user.username")

    class Meta:
        model = Seat
        fields = ["user", "answer", "note", "support", "stance"]


class Event(serializers.ModelSerializer[Judgement]):
    user = serializers.CharField(source="user.username")

    class Meta:
        model = Judgement
        fields = ["user", "kind", "verdict", "note", "support", "simulated", "created_at"]


class ItemRow(serializers.ModelSerializer[Task]):
    question = Claim(source="*")
    answers = Stance(source="seats", many=True)

    class Meta:
        model = Task
        fields = ["question", "state", "verdict", "basis", "simulated", "answers"]


class Thread(ItemRow):
    question = Question(source="*")
    history = Event(many=True)

    class Meta(ItemRow.Meta):
        fields = [*ItemRow.Meta.fields, "history"]


class ItemQuery(PageQuery):
    state = serializers.ChoiceField(
        [Task.State.DISPUTED.value, Task.State.SETTLED.value], required=False
    )


class Comment(Remark):
    verdict = serializers.ChoiceField(Verdict.values, required=False, help_text="Your new stance.")


class Decision(Remark):
    verdict = serializers.ChoiceField([each.value for each in DECISIVE])


class Items(Endpoints):
    lookup_url_kwarg = "item"

    @open_to(DISCUSSANTS)
    @extend_schema(parameters=[ItemQuery], responses=ItemRow)
    def list(self, request: Request, study_id: int) -> Response:
        """List the disputed and the settled items

        This locks your own answer wherever your partner has answered too.
        """
        study = self.study(study_id)
        with disclosure(study, self.user):
            tasks = resolution.visible_to(study, self.user)
            listed = tasks.prefetch_related(claims_only("item"), _SEATS)
            return self.page_of(listed, ItemRow, ItemQuery)

    @open_to(DISCUSSANTS)
    @extend_schema(responses=Thread)
    def retrieve(self, request: Request, study_id: int, item: int) -> Response:
        """Show an item with both answers and its history

        This locks your answers as the list does.
        """
        study = self.study(study_id)
        with disclosure(study, self.user):
            return _thread(resolution.visible_to(study, self.user), item)

    @open_to(DISCUSSANTS)
    @extend_schema(request=Comment, responses=Thread)
    @action(["post"], detail=True)
    def discuss(self, request: Request, study_id: int, item: int) -> Response:
        """Comment, or change your stance"""
        return self._act(resolution.discuss, Comment, study_id, item)

    @open_to("the adjudicator and researchers")
    @extend_schema(request=Decision, responses=Thread)
    @action(["post"], detail=True)
    def decide(self, request: Request, study_id: int, item: int) -> Response:
        """Settle a disputed item"""

        def decide_one(study: Study, user: User, submission: Submission) -> None:
            resolution.decide(study, user, [submission])

        return self._act(decide_one, Decision, study_id, item)

    @extend_schema(request=Remark, responses=Thread)
    @action(["post"], detail=True)
    def reopen(self, request: Request, study_id: int, item: int) -> Response:
        """Reopen a settled item, with the reason as `note`"""
        return self._act(resolution.reopen, Remark, study_id, item)

    def _act(
        self,
        service: Callable[[Study, User, Submission], None],
        shape: type[Remark],
        study_id: int,
        item: int,
    ) -> Response:
        study, submission = self.study(study_id), Submission(item, **shape.read(self.request.data))
        with disclosure(study, self.user):
            # First, so that a hidden item and one that does not exist are refused alike.
            get_object_or_404(resolution.visible_to(study, self.user), pk=item)
            service(study, self.user, submission)
            return _thread(study.tasks.all(), item)  # Reopened, it may be in the queue.


def _thread(tasks: QuerySet[Task], item: int) -> Response:
    task = get_object_or_404(tasks.prefetch_related("item", _SEATS, _HISTORY), pk=item)
    return Response(Thread(task).data)
