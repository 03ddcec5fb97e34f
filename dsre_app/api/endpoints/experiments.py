from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from annotation.reports.downloads import REPORTS, experiment_response
from annotation.reports.experiments.report import build_report
from dsre_app.api.base import Endpoints
from dsre_app.api.endpoints.runs import NewRun, RunQuery
from dsre_app.api.inputs import Input
from modeling.config import ENCODERS, METHODS
from modeling.config.presets import PRESETS, Configuration
from modeling.experiments.conducting import cancel_experiment, retry_experiment, start_experiment
from modeling.experiments.models import Experiment, Trial
from modeling.experiments.plans import DEFAULT_SEEDS, MAX_RUNS, Plan
from modeling.experiments.standing import TRIALS, Standing, State


class Setup(Input):
    label = serializers.CharField(default="", allow_blank=True)  # type: ignore[assignment]
    method = serializers.ChoiceField(list(METHODS))
    encoder = serializers.ChoiceField(
        list(ENCODERS), default=None, allow_null=True, help_text="By default, the method's first."
    )
    settings = serializers.DictField(default=dict)

    def validate(self, attrs: dict[str, Any]) -> Configuration:
        return Configuration(**attrs)


class PresetClaim(serializers.Serializer[Any]):
    better = serializers.CharField(help_text="The label that should have the higher PR-AUC.")
    worse = serializers.CharField()


class Preset(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField()
    needs_descriptions = serializers.BooleanField()
    configurations = Setup(many=True)
    claims = PresetClaim(many=True)


class NewExperiment(NewRun):
    preset = serializers.ChoiceField(list(PRESETS), required=False)
    configurations = Setup(  # type: ignore[call-arg]
        many=True, required=False, max_length=MAX_RUNS, help_text="The first is the baseline."
    )
    grid = Setup(required=False, help_text="A setting may have a list of values.")
    cross_validate = serializers.BooleanField(
        default=False, help_text="Choose the grid's point on three folds."
    )
    seeds = serializers.ListField(
        child=serializers.IntegerField(), default=list(DEFAULT_SEEDS), max_length=MAX_RUNS
    )
    settings = serializers.DictField(default=dict, help_text="For all that have them.")


class ExperimentRow(serializers.Serializer[Standing]):
    id = serializers.IntegerField(source="experiment.pk")
    name = serializers.CharField(source="experiment.name")
    corpus = serializers.IntegerField(source="experiment.corpus_id")
    preset = serializers.CharField(source="experiment.preset")
    tuning = serializers.CharField(source="experiment.tuning", help_text="Blank unless a grid.")
    seeds = serializers.ListField(source="experiment.seeds", child=serializers.IntegerField())
    state = serializers.ChoiceField([state.value for state in State])
    run_count = serializers.IntegerField()
    finished_count = serializers.IntegerField()
    fraction = serializers.FloatField()
    created_at = serializers.DateTimeField(source="experiment.created_at")

    def to_representation(self, instance: Standing | Experiment) -> dict[str, Any]:
        """A list is paged as experiments."""
        standing = Standing(instance) if isinstance(instance, Experiment) else instance
        return super().to_representation(standing)


class TrialRow(serializers.ModelSerializer[Trial]):
    configuration = serializers.CharField(source="label")
    job = serializers.IntegerField(source="run.job.pk")
    state = serializers.CharField(source="run.job.state")
    error = serializers.CharField(source="run.job.error")

    class Meta:
        model = Trial
        fields = ["configuration", "seed", "fold", "tuning", "run", "job", "state", "error"]


class ExperimentDetail(ExperimentRow):
    lacks_worker = serializers.BooleanField(help_text="It waits, and no worker is running.")
    configurations = Setup(source="experiment.configurations", many=True)
    runs = TrialRow(source="trials", many=True)


class Presets(Endpoints):
    @extend_schema(responses=Preset)
    def list(self, request: Request) -> Response:
        """List the papers' experiments, with their configurations and claims"""
        return self.page_of([*PRESETS.values()], Preset)


class Experiments(Endpoints):
    @extend_schema(parameters=[RunQuery], responses=ExperimentRow)
    def list(self, request: Request) -> Response:
        """List the experiments"""
        experiments = Experiment.objects.prefetch_related(TRIALS).order_by("pk")
        return self.page_of(experiments, ExperimentRow, RunQuery)

    @extend_schema(responses=ExperimentDetail)
    def retrieve(self, request: Request, pk: int) -> Response:
        """Show an experiment's progress and runs"""
        return Response(ExperimentDetail(Standing(get_object_or_404(Experiment, pk=pk))).data)

    @extend_schema(request=NewExperiment, responses={202: ExperimentDetail})
    def create(self, request: Request) -> Response:
        """Start an experiment

        Give one of `preset`, `configurations` and `grid`. Identical runs are reused.
        """
        given = NewExperiment.read(request.data)
        corpus, name = given.pop("corpus"), given.pop("name")
        experiment = start_experiment(corpus, name, Plan(**given, from_site=True), self.user)
        address = reverse("api:experiments-detail", [experiment.pk], request=request)
        shown = self.retrieve(request, experiment.pk).data
        return Response(shown, status.HTTP_202_ACCEPTED, headers={"Location": address})

    @extend_schema(request=None, responses=ExperimentDetail)
    @action(["post"], detail=True)
    def cancel(self, request: Request, pk: int) -> Response:
        """Cancel the unfinished runs that nothing else waits for"""
        cancel_experiment(get_object_or_404(Experiment, pk=pk))
        return self.retrieve(request, pk)

    @extend_schema(request=None, responses=ExperimentDetail)
    @action(["post"], detail=True)
    def retry(self, request: Request, pk: int) -> Response:
        """Train again the runs that failed or were cancelled"""
        retry_experiment(get_object_or_404(Experiment, pk=pk))
        return self.retrieve(request, pk)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(["get"], detail=True)
    def report(self, request: Request, pk: int) -> Response:
        """Show the report, as `dsre experiment_report --json` prints it"""
        return Response(build_report(Standing(get_object_or_404(Experiment, pk=pk))))

    @extend_schema(
        parameters=[OpenApiParameter("name", str, "path", enum=[*REPORTS])],
        responses={200: OpenApiTypes.OBJECT, (200, "*/*"): OpenApiTypes.BINARY},
    )
    @action(["get"], detail=True, url_path="downloads/<name>")
    def download(self, request: Request, pk: int, name: str) -> HttpResponseBase:
        """Download the report in any format"""
        return experiment_response(get_object_or_404(Experiment, pk=pk), name)
