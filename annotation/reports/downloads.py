"""Everything that a researcher can take away from a study or an experiment, by file name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO

from django.contrib.auth.models import User
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.utils.cache import add_never_cache_headers
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from annotation.judging.answers import disclosure
from annotation.judging.models import Study
from annotation.reports import records
from annotation.reports.document import Document
from annotation.reports.experiments.outline import ExperimentDocument
from annotation.reports.formats import FORMATS, Format
from annotation.reports.outline import document_of
from modeling.experiments.downloads import written_whole
from modeling.experiments.exports import JSON_LINES
from modeling.experiments.models import Experiment
from modeling.experiments.standing import Standing


@dataclass(frozen=True)
class ReportFile:
    format: Format

    @property
    def title(self) -> str:
        return self.format.title

    def response(self, study: Study, reader: User) -> HttpResponseBase:
        return self.holding(document_of(study))

    def holding(self, document: Document) -> HttpResponseBase:
        return HttpResponse(self.format.render(document), self.format.media_type)


@dataclass(frozen=True)
class RecordsFile:
    title: str
    media_type: str
    write: Callable[[BinaryIO, Study, User], int]

    def response(self, study: Study, reader: User) -> HttpResponseBase:
        """Streamed by way of a temporary file, so that all is read before any of it is sent.

        Straight from the database, rows would leave before `disclosure` had locked anything.
        """
        file = written_whole(lambda file: self.write(file, study, reader))
        return FileResponse(file, content_type=self.media_type)


REPORTS = {f"report.{extension}": ReportFile(each) for extension, each in FORMATS.items()}
RECORDS = {
    "judgements.jsonl": RecordsFile(
        "Judgements (JSON lines)",
        JSON_LINES,
        lambda file, *whose: records.write_json_lines(file, records.judgements_of(*whose)),
    ),
    "judgements.csv": RecordsFile(
        "Judgements (CSV)",
        FORMATS["csv"].media_type,
        lambda file, *whose: records.write_judgements_csv(file, records.judgements_of(*whose)),
    ),
    "verdicts.jsonl": RecordsFile(
        "Verdicts (JSON lines)",
        JSON_LINES,
        lambda file, study, _: records.write_json_lines(file, records.verdicts_of(study)),
    ),
}
DOWNLOADS: dict[str, ReportFile | RecordsFile] = {**REPORTS, **RECORDS}


def download_response(study: Study, user: User, name: str) -> HttpResponseBase:
    """They name runs and ranks, so for anyone but a researcher they do not exist."""
    if not user.is_staff or name not in DOWNLOADS:
        raise Http404
    with disclosure(study, user):
        response = DOWNLOADS[name].response(study, user)
    return _attached(response, study, name)


def experiment_response(experiment: Experiment, name: str) -> HttpResponseBase:
    if name not in REPORTS:
        raise Http404
    response = REPORTS[name].holding(ExperimentDocument(Standing(experiment)))
    return _attached(response, experiment, name)


def _attached(response: HttpResponseBase, owner: Study | Experiment, name: str) -> HttpResponseBase:
    saved_as = f"{slugify(owner.name, allow_unicode=True) or owner._meta.model_name}-{name}"
    response["Content-Disposition"] = content_disposition_header(True, saved_as) or ""
    add_never_cache_headers(response)
    return response
