"""These depend on everyone's answers, so they lock those of a researcher who also annotates."""

from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.judging.models import Study
from annotation.reports.new_facts.downloads import export_response
from annotation.reports.new_facts.offer import offer_for
from annotation.reports.new_facts.wish import DEFAULTS, HELP, Wish
from dsre_app.api.base import Endpoints
from dsre_app.api.inputs import Input, by_id
from modeling.experiments.downloads import FACT_FILES
from modeling.experiments.models import Run


class WishQuery(Input):
    precision = serializers.CharField(default=DEFAULTS["precision"], help_text=HELP["precision"])
    confidence = serializers.CharField(default=DEFAULTS["confidence"], help_text=HELP["confidence"])
    study = by_id(Study.objects.all(), default=None, help_text=HELP["study"])


class Promise(serializers.Serializer[Any]):
    requested_precision = serializers.FloatField()
    facts = serializers.IntegerField()
    confirmed = serializers.IntegerField()
    unjudged = serializers.IntegerField()
    cutoff_rank = serializers.IntegerField(allow_null=True, help_text="Of the last unjudged fact.")
    cutoff_score = serializers.FloatField(allow_null=True)
    estimated_precision = serializers.FloatField(allow_null=True)
    precision_low = serializers.FloatField(allow_null=True)
    precision_high = serializers.FloatField(allow_null=True)


class Offer(Promise):
    supported = serializers.BooleanField()
    message = serializers.CharField(help_text="The promise, or why not and what would help.")
    confidence = serializers.FloatField()
    simulated = serializers.BooleanField(help_text="Some of the answers are not people's.")
    run = serializers.CharField()
    study = serializers.CharField()
    test_set = serializers.CharField()
    new_facts = serializers.IntegerField(help_text="In the study's top N of this run.")
    sampled = serializers.IntegerField()
    judged_wrong = serializers.IntegerField()
    unsettled = serializers.IntegerField(help_text="Open or disputed in the sample, and left out.")
    verdicts_wanted = serializers.IntegerField(help_text="Roughly, if it is not supported.")
    alternatives = Promise(many=True, help_text="What other precisions give.")
    reliability = serializers.ListField(
        child=serializers.DictField(), help_text="Scores and judged precision, by band of ranks."
    )


class NewFacts(Endpoints):
    @extend_schema(parameters=[WishQuery], responses=Offer, operation_id="runs_new_facts")
    @action(["get"], detail=True, url_path="new-facts")
    def offer(self, request: Request, pk: int) -> Response:
        """Show how many of a run's new facts can be promised at a precision"""
        offer = offer_for(get_object_or_404(Run, pk=pk), _wish(request), self.user)
        return Response(Offer(offer.summary()).data)

    @extend_schema(
        parameters=[WishQuery, OpenApiParameter("name", str, "path", enum=[*FACT_FILES])],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
        operation_id="runs_download_new_facts",
    )
    @action(["get"], detail=True, url_path="new-facts/downloads/<name>")
    def download(self, request: Request, pk: int, name: str) -> HttpResponseBase:
        """Download those facts, as `dsre export_facts` writes them"""
        return export_response(get_object_or_404(Run, pk=pk), _wish(request), self.user, name)


def _wish(request: Request) -> Wish:
    return Wish.typed(**WishQuery.read(request.query_params))
