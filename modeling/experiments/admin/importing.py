"""Importing a corpus in two steps: upload, then check the preview and confirm."""

from functools import cached_property, partial
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRedirect

from modeling.corpus.formats import table
from modeling.corpus.preview import ROWS_READ, Preview, choosable_columns, preview
from modeling.errors import refuse_any
from modeling.experiments.admin.base import ActionForm, WorkbenchAdmin
from modeling.experiments.admin.jobs import page_of
from modeling.experiments.corpora import (
    FILE_ROLES,
    confirm_corpus_import,
    draft_corpus_import,
    skipped_rows_file,
)
from modeling.experiments.models import Corpus, Job
from modeling.experiments.naming import MAX_NAME_LENGTH
from modeling.experiments.uploads import uploaded_paths

_COLUMNS = {
    "text": "Sentence",
    "relation": "Relation",
    "head": "Head",
    "tail": "Tail",
    "head_id": "Head id",
    "tail_id": "Tail id",
}


class ImportCorpusForm(ActionForm):
    title = "Import a corpus"
    submit_label = "Preview"
    introduction = (
        "Sentence files may be in the format of OpenNRE, Lin, TACRED, FewRel, SemEval, KBP37, "
        "CasRel or DocRED, or any CSV, TSV or XLSX table. They may be compressed."
    )
    field_order = ["name", "train", "test"]

    name = forms.CharField(max_length=MAX_NAME_LENGTH)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for role, explanation in FILE_ROLES.items():
            self.fields[role] = forms.FileField(required=role == "test", help_text=explanation)
        self.order_fields(self.field_order)

    def save(self, user: User) -> str:
        given = self.cleaned_data
        uploads = {role: given[role] for role in FILE_ROLES if given[role]}
        draft = draft_corpus_import(given["name"], uploads, user)
        return page_of(draft)


class ConfirmImportForm(ActionForm):
    title = "Check the import"
    submit_label = "Import"
    template = "admin/experiments/corpus/confirm.html"
    rows_read = ROWS_READ

    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    na = forms.CharField(
        label="NA label", required=False, help_text="If the preview shows the wrong one, or none."
    )

    def __init__(self, draft: Job, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.draft, self.paths = draft, uploaded_paths(draft)
        self.fields["name"].initial = draft.arguments["name"]
        header, width = choosable_columns(self.paths)
        self.has_titles = bool(header)
        if header or width:
            found = table.wanted({}).candidates(header)
            titles = [(title, title[:60]) for title in header]
            numbers = [(str(number), f"Column {number}") for number in range(1, width + 1)]
            for role, label in _COLUMNS.items():
                usual = ", ".join(header[place] for place in found.get(role, ()))
                automatic = "", f"{usual} (detected)" if usual else "Not chosen"
                choices: Any = [automatic, ("By title", titles), ("By number", numbers)]
                self.fields[role] = forms.ChoiceField(label=label, required=False, choices=choices)

    def fieldsets(self) -> list[tuple[str | None, dict[str, Any]]]:
        roles = list(_COLUMNS)
        columns = {
            "fields": [roles[:2], roles[2:4], roles[4:]],
            "classes": [] if self.has_titles or self.seen.problems else ["collapse"],
        }
        basics = None, {"fields": ["name", "na"]}
        return [basics, ("Columns", columns)] if "text" in self.fields else [basics]

    @cached_property
    def seen(self) -> Preview:
        return preview(self.paths, *self._choices())

    def save(self, user: User) -> str:
        refuse_any(self.seen.problems)
        confirm_corpus_import(self.draft, self.cleaned_data["name"], *self._choices())
        return page_of(self.draft)

    def _choices(self) -> tuple[str | None, dict[str, str]]:
        given = getattr(self, "cleaned_data", {})
        return given.get("na") or None, {role: given[role] for role in _COLUMNS if given.get(role)}


def confirm_import(
    admin: WorkbenchAdmin[Corpus], request: HttpRequest, job_id: int
) -> HttpResponse:
    draft = get_object_or_404(Job, pk=job_id, kind=Job.Kind.IMPORT_CORPUS)
    from_htmx = "HX-Request" in request.headers
    if draft.state != Job.State.DRAFT:
        return (HttpResponseClientRedirect if from_htmx else redirect)(page_of(draft))
    if not from_htmx:
        return admin.form_view(request, partial(ConfirmImportForm, draft))
    form = ConfirmImportForm(draft, request.POST)
    form.full_clean()
    return render(request, "admin/experiments/corpus/preview.html", {"form": form})


def download_skipped_rows(request: HttpRequest, corpus_id: int) -> Any:
    corpus = get_object_or_404(Corpus, pk=corpus_id)
    if not (path := skipped_rows_file(corpus)):
        raise Http404
    return FileResponse(path.open("rb"), as_attachment=True, filename="skipped-rows.csv")
