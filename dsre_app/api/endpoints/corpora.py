from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.judging.guidelines import current_guideline, revise_guideline, wordings_for
from annotation.judging.models import Guideline, Study
from annotation.judging.wordings import Wording
from dsre_app.api.base import Endpoints, NameQuery
from dsre_app.api.endpoints.jobs import JobDetail, accepted
from dsre_app.api.inputs import Input, by_id
from dsre_app.api.sources import CorpusSources
from modeling.columns import parse_choice
from modeling.corpus.alignment import Options
from modeling.experiments.building import SOURCE_ROLES, queue_corpus_build
from modeling.experiments.corpora import FILE_ROLES, confirm_corpus_import, draft_corpus_import
from modeling.experiments.models import Corpus


class CorpusRow(serializers.ModelSerializer[Corpus]):
    class Meta:
        model = Corpus
        fields = ["id", "name", "synthetic", "created_at"]


class CorpusDetail(CorpusRow):
    class Meta(CorpusRow.Meta):
        fields = [*CorpusRow.Meta.fields, "summary"]


class CorpusUpload(Input):
    name = serializers.CharField()
    na = serializers.CharField(required=False, help_text="The label that means no relation.")
    columns = serializers.CharField(
        required=False, help_text="For tables: text=A,head=B,tail=C,relation=D."
    )

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {
            role: serializers.FileField(required=role == "test", help_text=explanation)
            for role, explanation in FILE_ROLES.items()
        }


class NewWording(Input):
    claim = serializers.CharField(help_text="With {head} and {tail}.")
    definition = serializers.CharField(allow_blank=True)


class GuidelineText(serializers.ModelSerializer[Guideline]):
    class Meta:
        model = Guideline
        fields = ["version", "text"]


class NewestGuideline(GuidelineText):
    wordings = serializers.SerializerMethodField(help_text="By relation.")

    class Meta(GuidelineText.Meta):
        fields = [*GuidelineText.Meta.fields, "wordings"]

    def get_wordings(self, guideline: Guideline) -> dict[str, Wording]:
        return wordings_for(guideline.corpus)


class Revision(Input):
    text = serializers.CharField(required=False)
    wordings = serializers.DictField(child=NewWording(), default=dict, help_text="By relation.")
    studies = by_id(
        Study.objects.all(), many=True, default=list, help_text="Unstarted ones that move to it."
    )


class Corpora(Endpoints):
    @extend_schema(parameters=[NameQuery], responses=CorpusRow)
    def list(self, request: Request) -> Response:
        """List the corpora"""
        return self.page_of(Corpus.objects.defer("summary").order_by("pk"), CorpusRow, NameQuery)

    @extend_schema(responses=CorpusDetail)
    def retrieve(self, request: Request, pk: int) -> Response:
        """Show a corpus with its counts"""
        return Response(CorpusDetail(get_object_or_404(Corpus, pk=pk)).data)

    @extend_schema(request=CorpusUpload, responses={202: JobDetail})
    @action(["post"], detail=False, url_path="import", parser_classes=[MultiPartParser])
    def upload(self, request: Request) -> Response:
        """Import a corpus, in a job

        The format of each file is detected from its content.
        """
        files = CorpusUpload.read(request.data)
        name, na = files.pop("name"), files.pop("na", None)
        columns = parse_choice(files.pop("columns", ""))
        job = draft_corpus_import(name, files, self.user)
        confirm_corpus_import(job, name, na, columns)
        return accepted(request, job)

    @extend_schema(request=CorpusSources, responses={202: JobDetail})
    @action(["post"], detail=False, parser_classes=[MultiPartParser])
    def build(self, request: Request) -> Response:
        """Build a corpus from text and facts, in a job"""
        given = CorpusSources.read(request.data)
        name = given.pop("name")
        files = {role: given.pop(role) for role in SOURCE_ROLES if role in given}
        return accepted(request, queue_corpus_build(name, files, Options(**given), self.user))

    @extend_schema(responses=NewestGuideline)
    @action(["get"], detail=True)
    def guideline(self, request: Request, pk: int) -> Response:
        """Show the newest guideline"""
        return Response(NewestGuideline(current_guideline(get_object_or_404(Corpus, pk=pk))).data)

    @extend_schema(request=Revision, responses=NewestGuideline)
    @guideline.mapping.post
    def revise_guideline(self, request: Request, pk: int) -> Response:
        """Revise the guideline, as a new version

        What you leave out stays as it is.
        """
        corpus, given = get_object_or_404(Corpus, pk=pk), Revision.read(request.data)
        text = given.get("text") or current_guideline(corpus).text
        new = revise_guideline(corpus, text, given["wordings"], self.user, given["studies"])
        return Response(NewestGuideline(new).data)
