from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.urls import reverse

from modeling.experiments.admin.base import ActionForm
from modeling.experiments.corpora import FILE_ROLES, queue_corpus_import
from modeling.experiments.naming import MAX_NAME_LENGTH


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
