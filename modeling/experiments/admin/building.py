from typing import Any

from django import forms
from django.contrib.auth.models import User

from modeling.corpus.alignment.options import LAYOUTS, SETTINGS, TEXT_OPTIONS, Options
from modeling.experiments.admin.base import ActionForm
from modeling.experiments.admin.jobs import page_of
from modeling.experiments.admin.run_forms import setting_field
from modeling.experiments.building import REQUIRED_SOURCES, SOURCE_ROLES, queue_corpus_build
from modeling.experiments.naming import MAX_NAME_LENGTH

_OPTIONS = [*TEXT_OPTIONS, *(setting.name for setting in SETTINGS)]


class BuildCorpusForm(ActionForm):
    title = "Build a corpus from text and facts"
    submit_label = "Build"
    introduction = (
        "A sentence that names two entities is labelled with the table's facts about them, "
        "or as NA. The pairs are then split into train, dev and test."
    )

    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    columns = forms.CharField(required=False, help_text=TEXT_OPTIONS["columns"])
    na = forms.CharField(label="NA label", required=False, help_text=TEXT_OPTIONS["na"])
    lines = forms.ChoiceField(
        choices=[("", "detect"), *LAYOUTS.items()], required=False, help_text=TEXT_OPTIONS["lines"]
    )
    language = forms.CharField(required=False, help_text=TEXT_OPTIONS["language"])

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for role, explanation in SOURCE_ROLES.items():
            required = role in REQUIRED_SOURCES
            self.fields[role] = forms.FileField(required=required, help_text=explanation)
        self.fields.update({setting.name: setting_field(setting) for setting in SETTINGS})
        self.fields["kb"].label = "Facts"
        self.fields["train_na_share"].label = "Train NA share"

    def fieldsets(self) -> list[tuple[str | None, dict[str, Any]]]:
        options = {"fields": _OPTIONS, "classes": ["collapse"]}
        return [(None, {"fields": ["name", *SOURCE_ROLES]}), ("Options", options)]

    def save(self, user: User) -> str:
        given = self.cleaned_data
        uploads = {role: given[role] for role in SOURCE_ROLES if given[role]}
        options = Options(**{key: given[key] for key in _OPTIONS if given[key] is not None})
        return page_of(queue_corpus_build(given["name"], uploads, options, user))
