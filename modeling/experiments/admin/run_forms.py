"""The forms that make a run."""

from collections.abc import Sequence
from typing import Any, cast

from django import forms
from django.contrib.auth.models import User
from django.urls import reverse

from modeling.config import ENCODERS, METHODS, Setting, describe_settings
from modeling.corpus.corrections import Corrections
from modeling.errors import InputError
from modeling.experiments.admin.base import ActionForm
from modeling.experiments.admin.jobs import page_of
from modeling.experiments.models import Corpus
from modeling.experiments.naming import MAX_NAME_LENGTH
from modeling.experiments.runs import queue_run_import, queue_training, site_config


class NewRunForm(ActionForm):
    corpus = forms.ModelChoiceField(Corpus.objects.order_by("-pk").only("name"), empty_label=None)
    name = forms.CharField(max_length=MAX_NAME_LENGTH)


class TrainForm(NewRunForm):
    """Its settings are those that the chosen method and encoder declare."""

    title = "Train"
    submit_label = "Train"

    method = forms.ChoiceField(
        choices=[(name, f"{name}: {method.title}") for name, method in METHODS.items()]
    )
    encoder = forms.ChoiceField()
    seed = forms.IntegerField(initial=0, min_value=0)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        method = self._chosen("method", list(METHODS))
        offered = METHODS[method].encoders
        encoders = cast(forms.ChoiceField, self.fields["encoder"])
        encoders.choices = [(name, ENCODERS[name].title) for name in offered]
        encoder = self._chosen("encoder", offered)
        try:
            ENCODERS[encoder].check_installed()
        except InputError as absence:
            self.introduction = str(absence)
        self.settings = describe_settings(method, encoder)
        self.fields.update({setting.name: setting_field(setting) for setting in self.settings})

    def fieldsets(self) -> list[tuple[str | None, dict[str, Any]]]:
        names = [setting.name for setting in self.settings]
        main = [*self.base_fields, *(name for name in names if name == "model")]
        settings = {"fields": [name for name in names if name not in main], "classes": ["collapse"]}
        return [(None, {"fields": main}), ("Settings", settings)]

    def save(self, user: User) -> str:
        given = self.cleaned_data
        values = {s.name: given[s.name] for s in self.settings if given[s.name] is not None}
        config = site_config(given["method"], given["encoder"], given["seed"], values)
        corrections = self.corrections(user)
        return page_of(queue_training(given["corpus"], given["name"], config, user, corrections))

    def corrections(self, user: User) -> Corrections | None:
        """Verdicts belong to studies, so a subclass there supplies them."""
        return None

    def _chosen(self, name: str, offered: Sequence[str]) -> str:
        """The field's current choice. Changing it reloads the form with that choice's settings."""
        field = self.fields[name]
        field.initial = offered[0]
        field.widget.attrs |= {
            "hx-get": reverse("admin:experiments_run_add"),
            "hx-include": ", ".join(f"#id_{kept}" for kept in [*self.base_fields, "model"]),
            "hx-select": "#action-form",
            "hx-target": "#action-form",
            "hx-swap": "outerHTML",
        }
        value = str(self[name].value())
        return value if value in offered else offered[0]


class ImportRunForm(NewRunForm):
    title = "Import another system's predictions"
    submit_label = "Import"

    table = forms.FileField(
        help_text="CSV or TSV with the columns head, tail, relation, score and optionally rank. "
        "Entities are ids, or names where those are unambiguous."
    )

    def save(self, user: User) -> str:
        given = self.cleaned_data
        return page_of(queue_run_import(given["corpus"], given["table"], given["name"], user))


def setting_field(setting: Setting) -> forms.Field:
    common: dict[str, Any] = {"initial": setting.default, "help_text": setting.help}
    if setting.type is bool:
        return forms.BooleanField(required=False, **common)
    if setting.type is str:
        wide = forms.TextInput({"class": "vLargeTextField"})
        return forms.CharField(required=False, empty_value=None, widget=wide, **common)
    common |= {"min_value": setting.minimum, "max_value": setting.maximum}
    number = forms.IntegerField if setting.type is int else forms.FloatField
    return number(required=False, **common)
