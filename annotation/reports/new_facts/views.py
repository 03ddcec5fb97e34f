"""The page on which a researcher asks for new facts. For anyone else it does not exist."""

from itertools import islice
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotation.judging.models import Study
from annotation.judging.views.common import showing_refusals, signed_in
from annotation.reports.new_facts.downloads import export_response
from annotation.reports.new_facts.offer import Offer, offer_for
from annotation.reports.new_facts.prose import interval
from annotation.reports.new_facts.reliability import reliability_chart, reliability_table
from annotation.reports.new_facts.sample import studies_judging
from annotation.reports.new_facts.wish import DEFAULTS, HELP, Wish, percent
from annotation.reports.tables.cells import Cell, Table, cells
from modeling.errors import InputError
from modeling.experiments.downloads import FACT_FILES
from modeling.experiments.models import Run

_FACTS_SHOWN = 5


class WishForm(forms.Form):
    precision = forms.CharField(help_text=HELP["precision"])
    confidence = forms.CharField(help_text=HELP["confidence"])
    study: forms.ModelChoiceField[Study] = forms.ModelChoiceField(
        None, required=False, empty_label="The largest sample", help_text="Whose verdicts to use."
    )

    def __init__(self, request: HttpRequest, run: Run) -> None:
        super().__init__(DEFAULTS | request.GET.dict())
        self.studies = self.fields["study"].queryset = studies_judging(run)  # type: ignore[attr-defined]

    def wish(self) -> Wish:
        if not self.is_valid():
            raise InputError(" ".join(f"{self[n].label}: {e[0]}" for n, e in self.errors.items()))
        return Wish.typed(**self.cleaned_data)


@require_safe
@never_cache
def page(request: HttpRequest, run_id: int) -> HttpResponse:
    run = _run_or_404(request, run_id)
    form = WishForm(request, run)
    try:
        answer = _shown(offer_for(run, form.wish(), signed_in(request)))
    except InputError as error:
        answer = {"refusal": str(error)}
    return render(request, "reports/new_facts.html", {"run": run, "form": form} | answer)


@require_safe
@never_cache
@showing_refusals
def download(request: HttpRequest, run_id: int, name: str) -> HttpResponseBase:
    run = _run_or_404(request, run_id)
    return export_response(run, WishForm(request, run).wish(), signed_in(request), name)


def _run_or_404(request: HttpRequest, run_id: int) -> Run:
    if not signed_in(request).is_staff:
        raise Http404
    return get_object_or_404(Run.objects.exclude(folder=""), pk=run_id)


def _shown(offer: Offer) -> dict[str, Any]:
    summary, simulated = offer.summary(), offer.sample.simulated
    return {
        "offer": offer,
        "downloads": FACT_FILES,
        "first_facts": list(islice(offer.facts(), _FACTS_SHOWN)) if offer.selection else [],
        "alternatives": _alternatives(summary["alternatives"], simulated),
        "reliability": reliability_table(summary["reliability"], simulated),
        "chart": reliability_chart(summary["reliability"], simulated),
    }


def _alternatives(rows: list[dict[str, Any]], simulated: bool) -> Table:
    return Table(
        "What other requests give",
        ["Precision asked for", "Facts", "Of those, unjudged", "Estimated precision"],
        [
            [
                *cells(percent(row["requested_precision"])),
                *cells(f"{row['facts']:,}", f"{row['unjudged']:,}"),
                Cell(
                    f"{row['estimated_precision']:.1%}",
                    (interval(row["precision_low"], row["precision_high"]),)
                    * bool(row["unjudged"]),
                ),
            ]
            for row in rows
        ],
        ["All these intervals hold together, so you may choose among them."],
        simulated,
    )
