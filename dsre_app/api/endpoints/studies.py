from collections.abc import Callable
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.judging import checks, studies
from annotation.judging.cost import cost_of
from annotation.judging.design import Design
from annotation.judging.members import MAX_INVITATIONS
from annotation.judging.models import Member, Study
from annotation.judging.progress import studies_of
from dsre_app.api.access import open_to
from dsre_app.api.base import Endpoints, NameQuery
from dsre_app.api.endpoints.corpora import GuidelineText
from dsre_app.api.endpoints.judging import Progress
from dsre_app.api.inputs import Input, UserField, by_id
from modeling.experiments.files import briefly_stored
from modeling.experiments.models import Run

PARTICIPANTS = "a study's annotators, its adjudicator and researchers"


class StudyRow(serializers.ModelSerializer[Study]):
    # All that an annotator or adjudicator learns of a study.
    state = serializers.ChoiceField(Study.STATUSES, source="status")
    progress = serializers.SerializerMethodField(help_text="Your own, if you are an annotator.")

    class Meta:
        model = Study
        fields = ["id", "name", "state", "progress"]

    @extend_schema_field(Progress(allow_null=True))
    def get_progress(self, study: Study) -> Any:
        return next((Progress(member).data for member in vars(study)["own"]), None)


class StudyDetail(StudyRow):
    runs = serializers.SerializerMethodField()
    adjudicator = serializers.CharField(allow_null=True)

    class Meta(StudyRow.Meta):
        fields = [
            *StudyRow.Meta.fields,
            *("corpus", "runs", "kind", "scope", "test_set", "top", "seed", "fresh", "target"),
            *("adjudicator", "created_at", "closed_at"),
        ]

    def get_runs(self, study: Study) -> list[int]:
        return list(study.studyrun_set.order_by("pk").values_list("run", flat=True))


class RunChoice(Input):
    runs = by_id(Run.objects.select_related("corpus"), many=True, allow_empty=False)


class StudyDesign(RunChoice):
    kind = serializers.ChoiceField(Study.Kind.choices, default=Design.kind)
    scope = serializers.ChoiceField(Study.Scope.choices, default=Design.scope)
    test_set = serializers.ChoiceField(Study.TestSet.choices, default=Design.test_set)
    top = serializers.IntegerField(default=Design.top)
    sample = serializers.IntegerField(
        allow_null=True, required=False, help_text="Of a selector study. By default, `top`."
    )
    seed = serializers.IntegerField(default=Design.seed)
    fresh = serializers.BooleanField(default=Design.fresh, help_text="Inherit no verdicts.")
    target = serializers.FloatField(
        allow_null=True, required=False, help_text="0.05 stops once each P@N is known to ±5 points."
    )


class NewStudy(StudyDesign):
    name = serializers.CharField()
    annotators = serializers.ListField(child=UserField(), default=list)
    invitations = serializers.IntegerField(min_value=0, max_value=MAX_INVITATIONS, default=0)
    adjudicator = UserField(allow_null=True, default=None)


class StudyChange(Input):
    paused = serializers.BooleanField(required=False)
    target = serializers.FloatField(allow_null=True, required=False)
    adjudicator = UserField(allow_null=True, required=False)


class Cost(serializers.Serializer[Any]):
    listed = serializers.IntegerField(help_text="Items, if each list were judged by itself.")
    items = serializers.IntegerField()
    settled = serializers.IntegerField(help_text="In earlier studies.")
    to_judge = serializers.IntegerField()
    answers = serializers.IntegerField()
    hours = serializers.FloatField(help_text="Of all annotators together.")
    pace = serializers.FloatField(help_text="Seconds for an answer.")
    pace_measured = serializers.BooleanField()


class CheckTable(Input):
    table = serializers.FileField(help_text=f"With the columns {', '.join(checks.COLUMNS)}.")


class CheckCount(Input):
    count = serializers.IntegerField()


class AddedChecks(serializers.Serializer[Any]):
    added = serializers.IntegerField()


_SETTERS: dict[str, Callable[[Study, Any], None]] = {
    "paused": studies.set_paused,
    "target": studies.set_target,
    "adjudicator": studies.set_adjudicator,
}
_BY_ROLE = {"anyOf": [{"$ref": f"#/components/schemas/Study{each}"} for each in ("Detail", "Row")]}


class Studies(Endpoints):
    lookup_url_kwarg = "study_id"

    @open_to(PARTICIPANTS)
    @extend_schema(parameters=[NameQuery], responses=StudyRow)
    def list(self, request: Request) -> Response:
        """List your studies"""
        return self.page_of(self._studies(), StudyRow, NameQuery)

    @open_to(PARTICIPANTS)
    @extend_schema(responses={200: _BY_ROLE})
    def retrieve(self, request: Request, study_id: int) -> Response:
        """Show a study

        Only researchers get more than `id`, `name`, `state` and `progress`.
        """
        shape = StudyDetail if self.user.is_staff else StudyRow
        return Response(shape(get_object_or_404(self._studies(), pk=study_id)).data)

    @open_to(PARTICIPANTS)
    @extend_schema(responses=GuidelineText)
    @action(["get"], detail=True)
    def guideline(self, request: Request, study_id: int) -> Response:
        """Show the guideline that the study is judged by"""
        return Response(GuidelineText(self.study(study_id).guideline).data)

    @extend_schema(request=StudyDesign, responses=Cost)
    @action(["post"], detail=False)
    def cost(self, request: Request) -> Response:
        """Work out what a study would cost, without opening it"""
        given = StudyDesign.read(request.data)
        return Response(Cost(cost_of(given["runs"], Design.from_options(given))).data)

    @extend_schema(request=NewStudy, responses={201: StudyDetail})
    def create(self, request: Request) -> Response:
        """Open a study"""
        given = NewStudy.read(request.data)
        study = studies.create_study(
            given["name"],
            given["runs"],
            given["annotators"],
            Design.from_options(given),
            invitations=given["invitations"],
            adjudicator=given["adjudicator"],
            user=self.user,
        )
        return Response(self.retrieve(request, study.pk).data, status.HTTP_201_CREATED)

    @extend_schema(request=StudyChange, responses=StudyDetail)
    def partial_update(self, request: Request, study_id: int) -> Response:
        """Pause or resume a study, or change its target or adjudicator"""
        study, given = self.study(study_id), StudyChange.read(request.data)
        with study.locked():
            for name, value in given.items():
                _SETTERS[name](study, value)
        return self.retrieve(request, study_id)

    @extend_schema(request=RunChoice, responses=StudyDetail)
    @action(["post"], detail=True, url_path="runs")
    def add_runs(self, request: Request, study_id: int) -> Response:
        """Add runs, with the items that the study lacks"""
        studies.add_runs(self.study(study_id), RunChoice.read(request.data)["runs"])
        return self.retrieve(request, study_id)

    @extend_schema(request=CheckTable, responses=AddedChecks)
    @action(["post"], detail=True, url_path="checks/import", parser_classes=[MultiPartParser])
    def import_checks(self, request: Request, study_id: int) -> Response:
        """Add check items from a table"""
        study, table = self.study(study_id), CheckTable.read(request.data)["table"]
        with briefly_stored(table) as path:
            return Response({"added": checks.add_checks_from_table(study, path)})

    @extend_schema(request=CheckCount, responses=AddedChecks)
    @action(["post"], detail=True, url_path="checks/earlier")
    def add_earlier_checks(self, request: Request, study_id: int) -> Response:
        """Add check items from those on which two people agreed in another study"""
        study, count = self.study(study_id), CheckCount.read(request.data)["count"]
        return Response({"added": checks.add_earlier_checks(study, count)})

    @extend_schema(request=None, responses=StudyDetail)
    @action(["post"], detail=True)
    def close(self, request: Request, study_id: int) -> Response:
        """Close a study for good"""
        studies.close_study(self.study(study_id))
        return self.retrieve(request, study_id)

    def _studies(self) -> QuerySet[Study]:
        own = Prefetch("members", Member.objects.filter(user=self.user, left_at=None), "own")
        return studies_of(self.user).order_by("pk").prefetch_related(own)
