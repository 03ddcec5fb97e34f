"""Using a run's model from the admin."""

from collections.abc import Mapping
from typing import Any, Self

from django import forms
from django.contrib.auth.models import User
from django.urls import reverse

from modeling.corpus.formats.markup import is_marked
from modeling.errors import InputError
from modeling.experiments.admin.base import ActionForm
from modeling.experiments.models import Run
from modeling.experiments.predicting import MAX_SENTENCES, queue_file, queue_sentences
from modeling.facts import LISTED_BY_DEFAULT, Cutoff


class TryForm(ActionForm):
    submit_label = "Find facts"

    sentences = forms.CharField(
        required=False,
        strip=False,  # Messages count its lines.
        widget=forms.Textarea({"rows": 6, "dir": "auto"}),
        help_text=f"One a line, up to {MAX_SENTENCES:,}. Name the head and the tail below, or mark "
        "them in each line: &lt;e1&gt;Ada&lt;/e1&gt; was born in &lt;e2&gt;London&lt;/e2&gt;.",
    )
    head = forms.CharField(required=False)
    tail = forms.CharField(required=False)
    file = forms.FileField(
        required=False, help_text="Scored in place of the typed sentences. In any corpus format."
    )
    columns = forms.CharField(
        required=False, help_text="For a table with other column names: text=A,head=B,tail=C."
    )
    min_score = forms.FloatField(
        label="Minimum score",
        required=False,
        min_value=0,
        max_value=1,
        help_text=f"By default: {LISTED_BY_DEFAULT}.",
    )

    def __init__(self, *args: Any, run: Run, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.run = run
        self.title = f"Try “{run}”"

    @classmethod
    def again(cls, run: Run, arguments: Mapping[str, Any]) -> Self:
        """Filled in as it was for the job with these arguments."""
        initial = {"min_score": arguments["options"]["min_score"]}
        if sentences := arguments.get("sentences"):
            pairs = {(each["head"], each.get("tail")) for each in sentences if "head" in each}
            if len(pairs) == 1:  # A call to the API may have several.
                initial["head"], initial["tail"] = pairs.pop()
            initial["sentences"] = "\n".join(each["text"] for each in sentences)
        return cls(run=run, initial=initial)

    def save(self, user: User) -> str:
        given = self.cleaned_data
        cutoff = Cutoff(min_score=given["min_score"])
        if given["file"]:
            job = queue_file(self.run, given["file"], cutoff, given["columns"])
        elif given["sentences"].strip():
            lines = given["sentences"].rstrip().split("\n")
            job = queue_sentences(self.run, [self._sentence(line) for line in lines], cutoff)
        else:
            raise InputError("Type sentences or choose a file.")
        return reverse("admin:experiments_job_change", args=[job.pk])

    def _sentence(self, line: str) -> dict[str, str]:
        roles = () if is_marked(line) else ("head", "tail")
        return {"text": line.strip(), **{role: self.cleaned_data[role] for role in roles}}
