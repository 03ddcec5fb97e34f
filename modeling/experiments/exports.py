"""Taking a corpus away, as a file or a download."""

from dataclasses import replace

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from modeling.corpus.exporting import Export, export
from modeling.errors import InputError
from modeling.experiments.marks import marks_of
from modeling.experiments.models import Corpus, Run
from modeling.predictions import TrainingDecisions

JSON_LINES = "application/x-ndjson"
OPTIONS = {
    "filtered": "Without the NA pairs that descriptions link. Those of train join unlabeled.",
    "cleaned_by": "A run that selects. Each label of train keeps the sentences that it selected.",
}


def training_decisions(run: Run) -> TrainingDecisions:
    if not run.selects:
        raise InputError(f"The run “{run}” has no sentence selector. Train pu or passage.")
    if decisions := TrainingDecisions.open(run.path()):
        return decisions
    raise InputError(
        f"The run “{run}” was stored without its decisions on the training split. "
        "Train it again to get them."
    )


def export_corpus(corpus: Corpus, split: str, filtered: bool, cleaned_by: Run | None) -> Export:
    if cleaned_by and cleaned_by.corpus_id != corpus.pk:
        raise InputError(f"The run “{cleaned_by}” is of “{cleaned_by.corpus}”, not of “{corpus}”.")
    selector = training_decisions(cleaned_by) if cleaned_by else None
    rows = export(corpus.open(), split, filtered=filtered, selector=selector)
    return replace(rows, marks=marks_of(cleaned_by))


def export_response(
    corpus: Corpus, split: str, filtered: bool, cleaned_by: Run | None
) -> StreamingHttpResponse:
    rows = export_corpus(corpus, split, filtered, cleaned_by)
    words = [
        corpus.name,
        split,
        "filtered" * filtered,
        f"cleaned by {cleaned_by}" * bool(cleaned_by),
    ]
    name = f"{slugify(' '.join(words), allow_unicode=True)}.jsonl"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(rows, content_type=JSON_LINES, headers=headers)
