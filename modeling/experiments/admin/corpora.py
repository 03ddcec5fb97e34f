from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from modeling.corpus.store import SPLITS
from modeling.corpus.summary import BAG_SIZE_BANDS
from modeling.experiments.admin import browsing, exporting
from modeling.experiments.admin.base import WorkbenchAdmin
from modeling.experiments.admin.building import BuildCorpusForm
from modeling.experiments.admin.importing import (
    ImportCorpusForm,
    confirm_import,
    download_skipped_rows,
)
from modeling.experiments.corpora import skipped_rows_file
from modeling.experiments.models import Corpus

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

    def extra_views(self) -> dict[str, tuple[str, Callable[..., Any]]]:
        return {
            "build": ("build/", partial(self.form_view, form_class=BuildCorpusForm)),
            "confirm": ("confirm/<int:job_id>/", partial(confirm_import, self)),
            "skipped": ("<int:corpus_id>/skipped/", download_skipped_rows),
            "browse": ("<int:corpus_id>/pairs/", partial(browsing.search_page, self)),
            "bag": ("<int:corpus_id>/pairs/<split>/<int:pair>/", partial(browsing.bag_page, self)),
            "export": ("<int:corpus_id>/export/<split>/", exporting.download),
        }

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
        return {
            "summary": shown.summary,
            "splits": splits,
            "tables": tables,
            "runs": runs,
            "has_skipped_file": bool(skipped_rows_file(shown)),
            **exporting.offers(shown),
        }


def _count_rows(splits: dict[str, Any], labels: dict[str, str]) -> dict[str, list[int]]:
    return {label: [split[key] for split in splits.values()] for key, label in labels.items()}
