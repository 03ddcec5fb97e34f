from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from dsre_app.api.base import Endpoints, PageQuery
from dsre_app.api.facts import Fact
from modeling.experiments import jobs
from modeling.experiments.downloads import FACT_FILES, facts_response
from modeling.experiments.models import Job


class JobRow(serializers.ModelSerializer[Job]):
    name = serializers.CharField(source="arguments.name", help_text="Of what it makes or uses.")

    class Meta:
        model = Job
        fields = [
            *("id", "kind", "name", "state", "stage", "fraction", "seconds_left", "error"),
            *("corpus", "run", "predictor", "created_at", "started_at", "finished_at"),
        ]


class JobDetail(JobRow):
    lacks_worker = serializers.BooleanField(help_text="It waits, and no worker is running.")

    class Meta(JobRow.Meta):
        fields = [*JobRow.Meta.fields, "lacks_worker", "epochs", "notes", "log"]


class JobQuery(PageQuery):
    state = serializers.ChoiceField(Job.State.values, required=False)


def accepted(request: Request, job: Job) -> Response:
    address = reverse("api:jobs-detail", [job.pk], request=request)
    return Response(JobDetail(job).data, status.HTTP_202_ACCEPTED, headers={"Location": address})


class Jobs(Endpoints):
    @extend_schema(parameters=[JobQuery], responses=JobRow)
    def list(self, request: Request) -> Response:
        """List the jobs"""
        return self.page_of(Job.objects.defer("log", "epochs").order_by("pk"), JobRow, JobQuery)

    @extend_schema(responses=JobDetail)
    def retrieve(self, request: Request, pk: int) -> Response:
        """Show a job's progress and log

        Once it is done, `corpus` or `run` is the id of what it made.
        """
        return Response(JobDetail(get_object_or_404(Job, pk=pk)).data)

    @extend_schema(request=None, responses=JobDetail)
    @action(["post"], detail=True)
    def cancel(self, request: Request, pk: int) -> Response:
        """Cancel a job, unless it has ended"""
        jobs.cancel(pk)
        return self.retrieve(request, pk)

    @extend_schema(request=None, responses=JobDetail)
    @action(["post"], detail=True)
    def resume(self, request: Request, pk: int) -> Response:
        """Queue a failed training again, to go on from its last finished epoch"""
        jobs.resume(job := get_object_or_404(Job, pk=pk))
        jobs.send(job)
        return self.retrieve(request, pk)

    @extend_schema(parameters=[PageQuery], responses=Fact(many=True))
    @action(["get"], detail=True)
    def facts(self, request: Request, pk: int) -> Response:
        """List the facts found in new sentences, best first, with their evidence"""
        return self.page_of(get_object_or_404(Job, pk=pk).facts(), Fact)

    @extend_schema(
        parameters=[OpenApiParameter("name", str, "path", enum=[*FACT_FILES])],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    @action(["get"], detail=True, url_path="downloads/<name>")
    def download(self, request: Request, pk: int, name: str) -> HttpResponseBase:
        """Download those facts, as `dsre predict` writes them"""
        return facts_response(get_object_or_404(Job, pk=pk), name)
