"""Files that are written whole and then sent: a run's model, a job's facts, and any other."""

from codecs import BOM_UTF8
from collections.abc import Callable
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import BinaryIO

from django.http import FileResponse, Http404
from django.utils.text import slugify

from modeling.bundle import write_bundle
from modeling.experiments.marks import MarkedFacts
from modeling.experiments.models import Job, Run
from modeling.fact_files import WRITERS

FACT_FILES = {f"facts.{extension}": write for extension, write in WRITERS.items()}


def model_response(run: Run) -> FileResponse:
    return attachment(run.name, "-model.zip", lambda file: write_bundle(run.model_path(), file))


def facts_response(job: Job, name: str) -> FileResponse:
    if name not in FACT_FILES:
        raise Http404
    write, facts = FACT_FILES[name], MarkedFacts(job.facts(), job.predictor)
    return attachment(job.arguments["name"], f"-{name}", lambda file: write(file, facts))


def attachment(
    title: str, ending: str, write: Callable[[BinaryIO], object], media_type: str | None = None
) -> FileResponse:
    # Without the mark, Excel does not read the file as UTF-8.
    file = written_whole(write, start=BOM_UTF8 * ending.endswith((".csv", ".tsv")))
    name = f"{slugify(title, allow_unicode=True) or 'dsre'}{ending}"
    return FileResponse(file, as_attachment=True, filename=name, content_type=media_type)


def written_whole(write: Callable[[BinaryIO], object], start: bytes = b"") -> BinaryIO:
    """A temporary file, ready for a response to send and close."""
    with ExitStack() as on_failure:
        file = on_failure.enter_context(TemporaryFile())
        file.write(start)
        write(file)
        on_failure.pop_all()
    file.seek(0)
    return file
