"""The corpus browser's two pages."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404

from modeling.corpus import Corpus as StoredCorpus
from modeling.corpus.phrases import Phrase
from modeling.corpus.search import search
from modeling.corpus.store import SPLITS
from modeling.experiments.admin.base import WorkbenchAdmin
from modeling.experiments.browsing import Bag, Opinions, hit_row
from modeling.experiments.models import Corpus

PAIRS_PER_PAGE = 25
SENTENCES_PER_PAGE = 50
MAX_QUERY_LENGTH = 500


class SearchForm(forms.Form):
    entity = forms.CharField(label="Entity name or id", required=False, max_length=MAX_QUERY_LENGTH)
    text = forms.CharField(required=False, max_length=MAX_QUERY_LENGTH)

    def __init__(self, corpus: StoredCorpus, query: QueryDict) -> None:
        super().__init__(query, label_suffix="")
        splits = [name for name in SPLITS if getattr(corpus, name).pair_count]
        for field, names in ("relation", corpus.relations), ("split", splits):
            choices = [("", "Any"), *((name, name) for name in names)]
            self.fields[field] = forms.ChoiceField(choices=choices, required=False)


def search_page(
    admin: WorkbenchAdmin[Corpus], request: HttpRequest, corpus_id: int
) -> HttpResponse:
    corpus = get_object_or_404(Corpus, pk=corpus_id)
    stored = corpus.open()
    form = SearchForm(stored, request.GET)
    context = {"title": f"Pairs of {corpus}", "corpus": corpus, "form": form}
    if form.is_valid():
        hits: Any = search(stored, **form.cleaned_data)
        page = Paginator(hits, PAIRS_PER_PAGE).get_page(request.GET.get("page"))
        text = Phrase(form.cleaned_data["text"])
        context |= {"page": page, "hits": [hit_row(stored, hit, text) for hit in page]}
    return admin.page(request, "admin/experiments/corpus/search.html", context)


def bag_page(
    admin: WorkbenchAdmin[Corpus], request: HttpRequest, corpus_id: int, split: str, pair: int
) -> HttpResponse:
    corpus = get_object_or_404(Corpus, pk=corpus_id)
    bag = Bag(corpus.open(), split, pair)
    if split not in SPLITS or pair >= bag.split.pair_count:
        raise Http404
    opinions = Opinions(
        bag,
        corpus.runs.exclude(folder="").defer("held_out").order_by("pk"),
        asked=request.GET.get("relation", ""),
        every_relation="all" in request.GET,
    )
    text = Phrase(request.GET.get("text", "")[:MAX_QUERY_LENGTH])
    page = Paginator(bag.having(text), SENTENCES_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "title": "{head} → {tail}".format(**bag.names),
        "corpus": corpus,
        "bag": bag,
        "opinions": opinions,
        "page": page,
        "rows": [(bag.shown(each, text), opinions.decisions_on(each)) for each in page],
    }
    return admin.page(request, "admin/experiments/corpus/bag.html", context)
