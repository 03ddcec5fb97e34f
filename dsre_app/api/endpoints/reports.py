"""These depend on everyone's answers, so they lock those of a researcher who also annotates."""

from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.judging.answers import disclosure
from annotation.judging.dashboard import annotators_of
from annotation.judging.progress import item_counts
from annotation.reports.downloads import DOWNLOADS, download_response
from dsre_app.api.base import Endpoints, PageQuery


class Dashboard(serializers.Serializer[Any]):
    items = serializers.DictField(
        child=serializers.IntegerField(), help_text="How many, by state and by how they settled."
    )
    target_met_at = serializers.DateTimeField(allow_null=True)
    annotators = serializers.ListField(
        child=serializers.DictField(), help_text="Progress, pace, agreement and check items."
    )


class Download(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField()


class Reports(Endpoints):
    @extend_schema(responses=Dashboard)
    @action(["get"], detail=False)
    def dashboard(self, request: Request, study_id: int) -> Response:
        """Show how far the study and each annotator have come"""
        study = self.study(study_id)
        with disclosure(study, self.user):
            figures = {"items": item_counts(study), "annotators": annotators_of(study)}
        return Response(Dashboard(figures | {"target_met_at": study.target_met_at}).data)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(["get"], detail=False)
    def report(self, request: Request, study_id: int) -> HttpResponseBase:
        """Show the report, as `dsre report --json` prints it"""
        response = download_response(self.study(study_id), self.user, "report.json")
        del response["Content-Disposition"]
        return response

    @extend_schema(parameters=[PageQuery], responses=Download(many=True))
    @action(["get"], detail=False)
    def downloads(self, request: Request, study_id: int) -> Response:
        """List the files that can be downloaded"""
        self.study(study_id)
        offered = [{"name": name, "title": each.title} for name, each in DOWNLOADS.items()]
        return self.page_of(offered, Download)

    @extend_schema(
        parameters=[OpenApiParameter("name", str, "path", enum=list(DOWNLOADS))],
        responses={200: OpenApiTypes.OBJECT, (200, "*/*"): OpenApiTypes.BINARY},
    )
    @action(["get"], detail=False, url_path="downloads/<name>")
    def download(self, request: Request, study_id: int, name: str) -> HttpResponseBase:
        """Download the report in any format, every judgement, or the settled verdicts"""
        return download_response(self.study(study_id), self.user, name)
