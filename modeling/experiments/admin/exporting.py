"""The corpus page's downloads."""

from functools import partial
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse

from modeling.corpus.store import SPLITS
from modeling.errors import InputError
from modeling.experiments.admin.base import download_or_explain
from modeling.experiments.exports import export_response, training_decisions
from modeling.experiments.models import Corpus, Run


class ExportForm(forms.Form):
    filtered = forms.BooleanField(required=False)
    cleaned_by = forms.ModelChoiceField(Run.objects.all(), required=False)


def offers(corpus: Corpus) -> dict[str, Any]:
    counts = {name: corpus.summary[name] for name in SPLITS}
    kept = {name: its["pairs"] - its["suspect_pairs"] for name, its in counts.items()}
    kept["unlabeled"] = counts["unlabeled"]["pairs"] + counts["train"]["suspect_pairs"]
    described = any(its["described_pairs"] for its in counts.values())
    selectors = corpus.runs.filter(selects=True).exclude(folder="").order_by("-pk")
    return {
        "whole_splits": [name for name, its in counts.items() if its["pairs"]],
        "filtered_splits": [name for name, pairs in kept.items() if pairs and described],
        "selectors": [(run, _obstacle(run)) for run in selectors.defer("held_out")],
    }


def download(request: HttpRequest, corpus_id: int, split: str) -> HttpResponseBase:
    corpus, form = get_object_or_404(Corpus, pk=corpus_id), ExportForm(request.GET)
    if split not in SPLITS or not form.is_valid():
        raise Http404
    page = reverse("admin:experiments_corpus_change", args=[corpus.pk])
    respond = partial(export_response, corpus, split, **form.cleaned_data)
    return download_or_explain(request, respond, page)


def _obstacle(run: Run) -> str:
    try:
        training_decisions(run)
    except InputError as error:
        return str(error)
    return ""
