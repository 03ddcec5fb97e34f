from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.judging.feedback import corrected_evaluation, training_corrections
from dsre_app.api.base import Endpoints, NameQuery, PageQuery
from dsre_app.api.endpoints.jobs import JobDetail, accepted
from dsre_app.api.facts import SentenceFile, SentenceList
from dsre_app.api.inputs import Input, by_id
from dsre_app.api.predictions import Prediction, RankedList
from modeling.config import ENCODERS, METHODS, describe_settings
from modeling.errors import InputError
from modeling.experiments.downloads import model_response
from modeling.experiments.models import Corpus, Run
from modeling.experiments.predicting import queue_file, queue_sentences
from modeling.experiments.runs import queue_run_import, queue_training, site_config
from modeling.facts import Cutoff


class Setting(serializers.Serializer[Any]):
    name = serializers.CharField()
    type = serializers.CharField(source="type.__name__", help_text="int, float, bool or str.")
    default = serializers.JSONField()
    minimum = serializers.FloatField()
    maximum = serializers.FloatField()
    help = serializers.CharField()


class Extractor(serializers.Serializer[Any]):
    method = serializers.CharField(source="method.name")
    encoder = serializers.CharField()
    title = serializers.CharField(source="method.title")
    selects = serializers.BooleanField(source="method.selects", help_text="It selects sentences.")
    settings = Setting(many=True)


class VerdictCounts(serializers.Serializer[Any]):
    total = serializers.IntegerField()
    added = serializers.IntegerField(help_text="Facts that the distant labels lack.")
    removed = serializers.IntegerField(help_text="Distant labels that are wrong.")
    simulated = serializers.IntegerField()


class GoldVerdicts(VerdictCounts):
    earlier_guideline = serializers.IntegerField()


class RunRow(serializers.ModelSerializer[Run]):
    finished = serializers.BooleanField()
    trained_with = VerdictCounts(source="verdicts", allow_null=True)

    class Meta:
        model = Run
        fields = [
            *("id", "name", "corpus", "method", "encoder", "seed"),
            *("selects", "trained_with", "finished", "created_at"),
        ]


class RunDetail(RunRow):
    job = serializers.IntegerField(source="job.pk", allow_null=True)
    held_out = serializers.SerializerMethodField(help_text="Empty if it only chose settings.")

    class Meta(RunRow.Meta):
        fields = [*RunRow.Meta.fields, "job", "settings", "dev_auc", "held_out"]

    def get_held_out(self, run: Run) -> dict[str, Any]:
        return {} if run.only_tunes else dict(run.held_out)


class CorrectedEvaluation(serializers.Serializer[Any]):
    run = serializers.CharField()
    verdicts = GoldVerdicts()
    caveats = serializers.ListField(child=serializers.CharField())
    corrected = serializers.DictField(
        help_text="As `held_out`, with `judged_at`: the share of each top N that has a verdict. "
        "Empty while there is no verdict."
    )


class RunQuery(NameQuery):
    corpus = by_id(Corpus.objects.only("pk"), required=False)


class NewRun(Input):
    corpus = by_id(Corpus.objects.all())
    name = serializers.CharField()


class Training(NewRun):
    method = serializers.ChoiceField(list(METHODS))
    encoder = serializers.ChoiceField(
        list(ENCODERS), default=None, help_text="By default, the first that the method lists."
    )
    seed = serializers.IntegerField(default=0)
    settings = serializers.DictField(default=dict, help_text="Those that differ from the default.")
    verdicts = serializers.BooleanField(
        default=False, help_text="Let what training studies have settled override distant labels."
    )


class RunUpload(NewRun):
    table = serializers.FileField(help_text="head, tail, relation, score and optionally rank.")


class Methods(Endpoints):
    @extend_schema(responses=Extractor)
    def list(self, request: Request) -> Response:
        """List what can be trained: each method on each of its encoders, with its settings"""
        extractors = [
            {"method": method, "encoder": encoder, "settings": describe_settings(name, encoder)}
            for name, method in METHODS.items()
            for encoder in method.encoders
        ]
        return self.page_of(extractors, Extractor)


class Runs(Endpoints):
    @extend_schema(parameters=[RunQuery], responses=RunRow)
    def list(self, request: Request) -> Response:
        """List the runs"""
        return self.page_of(Run.objects.defer("held_out").order_by("pk"), RunRow, RunQuery)

    @extend_schema(responses=RunDetail)
    def retrieve(self, request: Request, pk: int) -> Response:
        """Show a run with its settings and held-out scores"""
        return Response(RunDetail(get_object_or_404(Run, pk=pk)).data)

    @extend_schema(request=Training, responses={202: JobDetail})
    @action(["post"], detail=False)
    def train(self, request: Request) -> Response:
        """Train an extractor, in a job"""
        given = Training.read(request.data)
        corpus, name = given.pop("corpus"), given.pop("name")
        config = site_config(given["method"], given["encoder"], given["seed"], given["settings"])
        corrections = training_corrections(corpus, self.user) if given["verdicts"] else None
        return accepted(request, queue_training(corpus, name, config, self.user, corrections))

    @extend_schema(responses=CorrectedEvaluation)
    @action(["get"], detail=True)
    def corrected(self, request: Request, pk: int) -> Response:
        """Score a run against the gold facts as settled verdicts correct them"""
        if (run := get_object_or_404(Run, pk=pk)).only_tunes:
            raise InputError(f"“{run}” was trained to choose settings, so it has no test figures.")
        return Response(CorrectedEvaluation(corrected_evaluation(run, self.user)).data)

    @extend_schema(request=RunUpload, responses={202: JobDetail})
    @action(["post"], detail=False, url_path="import", parser_classes=[MultiPartParser])
    def upload(self, request: Request) -> Response:
        """Import another system's predictions, in a job"""
        given = RunUpload.read(request.data)
        job = queue_run_import(given["corpus"], given["table"], given["name"], self.user)
        return accepted(request, job)

    @extend_schema(parameters=[PageQuery], responses=Prediction(many=True))
    @action(["get"], detail=True)
    def predictions(self, request: Request, pk: int) -> Response:
        """List a run's predictions, best first, with their evidence"""
        return self.page_of(RankedList(get_object_or_404(Run, pk=pk).results()), Prediction)

    @extend_schema(request=SentenceList, responses={202: JobDetail})
    @action(["post"], detail=True)
    def predict(self, request: Request, pk: int) -> Response:
        """Score new sentences, in a job

        Once it is done, the job has `facts/` and `downloads/`.
        """
        run, given = get_object_or_404(Run, pk=pk), SentenceList.read(request.data)
        sentences = given.pop("sentences")
        return accepted(request, queue_sentences(run, sentences, Cutoff(**given)))

    @extend_schema(request=SentenceFile, responses={202: JobDetail})
    @action(["post"], detail=True, url_path="predict/file", parser_classes=[MultiPartParser])
    def predict_file(self, request: Request, pk: int) -> Response:
        """Score the sentences of a file, in a job"""
        run, given = get_object_or_404(Run, pk=pk), SentenceFile.read(request.data)
        file, columns = given.pop("file"), given.pop("columns")
        return accepted(request, queue_file(run, file, Cutoff(**given), columns))

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(["get"], detail=True)
    def model(self, request: Request, pk: int) -> HttpResponseBase:
        """Download a trained run's model, which Python can load without the site"""
        return model_response(get_object_or_404(Run, pk=pk))
