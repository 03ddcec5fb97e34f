"""An export as a download, by file name."""

from django.contrib.auth.models import User
from django.http import FileResponse, Http404

from annotation.reports.new_facts.offer import offer_for
from annotation.reports.new_facts.wish import Wish
from modeling.experiments.downloads import FACT_FILES, attachment
from modeling.experiments.models import Run


def export_response(run: Run, wish: Wish, reader: User, name: str) -> FileResponse:
    if name not in FACT_FILES:
        raise Http404
    offer = offer_for(run, wish, reader)
    facts, marked = offer.facts(), "-simulated" * offer.sample.simulated
    return attachment(run.name, f"{marked}-new-{name}", lambda file: FACT_FILES[name](file, facts))
