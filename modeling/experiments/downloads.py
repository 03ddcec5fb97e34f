"""A run's model and a job's facts, as the admin and the API send them."""

from collections.abc import Callable
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import BinaryIO

from django.http import FileResponse, Http404
from django.utils.text import slugify

from modeling.bundle import write_bundle
from modeling.experiments.models import Job, Run
from modeling.fact_files import WRITERS

FACT_FILES = {f"facts.{extension}": write for extension, write in WRITERS.items()}


def model_response(run: Run) -> FileResponse:
    return _response(run.name, "model.zip", lambda file: write_bundle(run.model_path(), file))


def facts_response(job: Job, name: str) -> FileResponse:
    if name not in FACT_FILES:
        raise Http404
    return _response(job.arguments["name"], name, lambda file: FACT_FILES[name](file, job.facts()))


def _response(owner: str, name: str, write: Callable[[BinaryIO], None]) -> FileResponse:
    with ExitStack() as on_failure:
        file = on_failure.enter_context(TemporaryFile())
        write(file)
        on_failure.pop_all()  # The response closes it.
    file.seek(0)
    saved_as = f"{slugify(owner, allow_unicode=True) or 'run'}-{name}"
    return FileResponse(file, as_attachment=True, filename=saved_as)
