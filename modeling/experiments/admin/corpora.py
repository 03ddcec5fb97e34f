from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.urls import reverse

from modeling.corpus.store import SPLITS
from modeling.corpus.summary import BAG_SIZE_BANDS
from modeling.experiments.admin.base import ActionForm, WorkbenchAdmin
from modeling.experiments.corpora import FILE_ROLES, queue_corpus_import
from modeling.experiments.models import Corpus
from modeling.experiments.naming import MAX_NAME_LENGTH

_SIZES = {
    "sentences": "Sentences (rows)",
    "distinct_sentences": "Distinct within their pair",
    "pairs": "Pairs",
    "facts": "Facts",
    "overlap_pairs": "Overlapping pairs removed",
    "overlap_sentences": "Their sentences",
    "skipped": "Rows skipped",
}
_FILTER = {
    "described_pairs": "Pairs with a description",
    "positive_pairs": "Pairs with a fact",
    "linked_positive_pairs": "Of those, linked by a description",
    "suspect_pairs": "NA pairs linked, so not trusted",
}


class ImportCorpusForm(ActionForm):
    title = "Import a corpus"
    submit_label = "Import"
    introduction = "Sentence files are OpenNRE JSON lines or Lin's tab format, in UTF-8."
    field_order = ["name", "train", "test", "dev", "unlabeled", "descriptions", "na"]

    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    na = forms.CharField(
        label="NA label",
        required=False,
        help_text="The label for “no relation”, if it is not NA, no_relation, Other or None.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for role, explanation in FILE_ROLES.items():
            self.fields[role] = forms.FileField(required=role == "test", help_text=explanation)
        self.order_fields(self.field_order)

    def save(self, user: User) -> str:
        given = self.cleaned_data
        uploads = {role: given[role] for role in FILE_ROLES if given[role]}
        job = queue_corpus_import(given["name"], uploads, na=given["na"] or None, user=user)
        return reverse("admin:experiments_job_change", args=[job.pk])


@admin.register(Corpus)
class CorpusAdmin(WorkbenchAdmin[Corpus]):
    add_form = ImportCorpusForm
    page_template = "admin/experiments/corpus/page.html"
    list_display = ["name", "training_sentences", "test_sentences", "test_facts", "created_at"]
    search_fields = ["name"]

    def training_sentences(self, corpus: Corpus) -> str:
        return f"{corpus.summary['train']['sentences']:,}"

    def test_sentences(self, corpus: Corpus) -> str:
        return f"{corpus.summary['test']['sentences']:,}"

    def test_facts(self, corpus: Corpus) -> str:
        return f"{corpus.summary['test']['facts']:,}"

    def page_context(self, request: HttpRequest, shown: Corpus) -> dict[str, Any]:
        splits = {name: shown.summary[name] for name in SPLITS if shown.summary[name]["format"]}
        tables = {
            "Size": _count_rows(splits, _SIZES),
            "Pairs by number of sentences": {
                band: [dict(split["bag_sizes"])[band] for split in splits.values()]
                for band in BAG_SIZE_BANDS
            }
            | _count_rows(splits, {"largest_bag": "Sentences of the largest"}),
        }
        if any(split["described_pairs"] for split in splits.values()):
            tables["Description filter"] = _count_rows(splits, _FILTER)
        runs = shown.runs.order_by("-pk").only("name", "corpus")
        return {"summary": shown.summary, "splits": splits, "tables": tables, "runs": runs}


def _count_rows(splits: dict[str, Any], labels: dict[str, str]) -> dict[str, list[int]]:
    return {label: [split[key] for split in splits.values()] for key, label in labels.items()}
