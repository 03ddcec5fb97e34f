from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request

from dsre_app.api.base import Endpoints
from dsre_app.api.inputs import Input, by_id
from modeling.corpus.store import SPLITS
from modeling.experiments.exports import JSON_LINES, OPTIONS, export_response
from modeling.experiments.models import Corpus, Run


class ExportQuery(Input):
    split = serializers.ChoiceField(SPLITS, default="train")
    filtered = serializers.BooleanField(default=False, help_text=OPTIONS["filtered"])
    cleaned_by = by_id(Run.objects.all(), default=None, help_text=OPTIONS["cleaned_by"])


class Exports(Endpoints):
    @extend_schema(parameters=[ExportQuery], responses={(200, JSON_LINES): OpenApiTypes.BINARY})
    @action(["get"], detail=True, url_path="export")
    def corpus(self, request: Request, pk: int) -> HttpResponseBase:
        """Download a split as OpenNRE JSON lines"""
        corpus = get_object_or_404(Corpus, pk=pk)
        return export_response(corpus, **ExportQuery.read(request.query_params))
