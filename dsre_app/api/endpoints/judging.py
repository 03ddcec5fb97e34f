"""The desk. Nothing here may depend on a run or on another annotator's answer."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.judging import queue
from annotation.judging.answers import member_of
from annotation.judging.ledger import MAX_NOTE_LENGTH, Submission
from annotation.judging.models import Member, Seat, Study, Verdict
from annotation.judging.turns import Turn
from annotation.judging.views.common import turn_or_404
from dsre_app.api.access import open_to
from dsre_app.api.base import Endpoints, PageQuery
from dsre_app.api.inputs import Input, built
from dsre_app.api.questions import Claim, Question, claims_only

ANNOTATORS = "the study's annotators"


class Remark(Input):
    note = serializers.CharField(allow_blank=True, default="", max_length=MAX_NOTE_LENGTH)
    milliseconds = serializers.IntegerField(
        min_value=0, allow_null=True, default=None, help_text="How long it took."
    )
    simulated = serializers.BooleanField(default=False, help_text="It is not a person's.")
    token = serializers.UUIDField(
        allow_null=True, default=None, help_text="Your own. A repeat of it stores nothing."
    )


class NewAnswer(Remark):
    item = serializers.IntegerField()
    verdict = serializers.ChoiceField(Verdict.values)
    support = serializers.IntegerField(
        min_value=1, allow_null=True, default=None, help_text="The sentence behind a yes, from 1."
    )


class Progress(serializers.Serializer[Member]):
    answered = serializers.IntegerField()
    to_answer = serializers.IntegerField(help_text="If all annotators work equally.")
    seconds_left = serializers.FloatField(allow_null=True)


class Desk(serializers.Serializer[Any]):
    next = Question(
        source="seat.task", allow_null=True, help_text="Null if there is nothing for you now."
    )
    progress = Progress(source="member")
    state = serializers.ChoiceField(Study.STATUSES, source="member.study.status")
    held_by_others = serializers.IntegerField(
        help_text="With no next item: how many may come free as others' claims expire."
    )


class Receipt(Desk):
    stored = serializers.BooleanField(help_text="False if this answer was stored already.")


class AnswerRow(serializers.Serializer[Seat]):
    question = Claim(source="task")
    verdict = serializers.ChoiceField(Verdict.values, source="answer")
    note = serializers.CharField()
    support = serializers.IntegerField(allow_null=True)
    locked = serializers.BooleanField(help_text="It can no longer be revised.")


class AnswerDetail(AnswerRow):
    question = Question(source="task")


class Judging(Endpoints):
    @open_to(ANNOTATORS)
    @extend_schema(parameters=[PageQuery], responses=AnswerRow(many=True))
    @action(["get"], detail=False)
    def answers(self, request: Request, study_id: int) -> Response:
        """List your own answers, the latest first"""
        member = member_of(self.study(study_id), self.user)
        seats = queue.answers_of(member).order_by("-claimed_at", "task")
        listed = seats.prefetch_related("task", claims_only("task__item"))
        return self.page_of(listed, AnswerRow)

    @open_to(ANNOTATORS)
    @extend_schema(request=NewAnswer, responses=Receipt)
    @answers.mapping.post
    def answer(self, request: Request, study_id: int) -> Response:
        """Store or revise an answer, and claim the next item"""
        given = NewAnswer.read(request.data)
        submission = Submission(given.pop("item"), **given)
        return _show(Receipt, turn_or_404(request, study_id, submission))

    @open_to(ANNOTATORS)
    @extend_schema(responses=AnswerDetail)
    @action(["get"], detail=False, url_path="answers/<id:item>")
    def own_answer(self, request: Request, study_id: int, item: int) -> Response:
        """Show one of your own answers, with its sentences"""
        member = member_of(self.study(study_id), self.user)
        seat = get_object_or_404(queue.answers_of(member).select_related("task__item"), task=item)
        return Response(AnswerDetail(seat).data)

    @open_to(ANNOTATORS)
    @extend_schema(request=None, responses=Desk)
    @action(["post"], detail=False)
    def next(self, request: Request, study_id: int) -> Response:
        """Claim the next item

        You get the same one until you answer it, or leave it for so long that another takes it.
        """
        return _show(Desk, turn_or_404(request, study_id))


def _show(shape: type[Desk], turn: Turn) -> Response:
    return Response(built(shape).to_representation(turn))
