"""The form that starts an experiment."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.urls import reverse

from modeling.config import ENCODERS, METHODS
from modeling.config.presets import PRESETS
from modeling.experiments.admin.run_forms import NewRunForm
from modeling.experiments.conducting import start_experiment
from modeling.experiments.notation import SYNTAX, read_settings
from modeling.experiments.plans import DEFAULT_SEEDS, MAX_RUNS, Plan

_TYPED = {"class": "typed", "spellcheck": "false"}


class ExperimentForm(NewRunForm):
    title = "Start an experiment"
    submit_label = "Start"
    introduction = (
        "Fill in one of the three: a preset, your own configurations or a grid. Each is trained "
        f"with each seed, in at most {MAX_RUNS} runs. A run that the corpus already has is reused."
    )

    seeds = forms.CharField(
        initial=" ".join(map(str, DEFAULT_SEEDS)), help_text="An interval takes two or more."
    )
    settings = forms.CharField(
        required=False,
        widget=forms.TextInput(_TYPED),
        help_text="For every configuration that has them, such as epochs=2. "
        "The form that trains one run lists each method's settings.",
    )
    preset = forms.ChoiceField(
        required=False,
        choices=[("", "None"), *((name, preset.title) for name, preset in PRESETS.items())],
    )
    configurations = forms.CharField(
        required=False,
        strip=False,  # A message counts the lines as they were typed.
        widget=forms.Textarea(
            _TYPED | {"rows": 5, "placeholder": "att\nPU, half and half: pu cnn alpha=0.5"}
        ),
        help_text=f"One on each line, the baseline first: {SYNTAX}. "
        f"Methods: {', '.join(METHODS)}. Encoders: {', '.join(ENCODERS)}.",
    )
    grid = forms.CharField(
        required=False,
        widget=forms.TextInput(_TYPED | {"placeholder": "pu alpha=0.5,0.7 beta=0.1,1"}),
        help_text="One configuration, with commas between a setting's values. "
        "The point with the best mean development AUC is chosen.",
    )
    cross_validate = forms.BooleanField(
        label="Cross-validate",
        required=False,
        help_text="Choose on three folds of the training pairs instead of the development split.",
    )

    def fieldsets(self) -> list[tuple[str | None, dict[str, Any]]]:
        return [
            (None, {"fields": ["corpus", "name", "seeds", "settings"]}),
            ("A table or figure of the papers", {"fields": ["preset"]}),
            ("Or your own comparison", {"fields": ["configurations"]}),
            ("Or a search for settings", {"fields": ["grid", "cross_validate"]}),
        ]

    def save(self, user: User) -> str:
        given = self.cleaned_data
        plan = Plan(
            preset=given["preset"],
            configurations=given["configurations"].rstrip().splitlines(),
            grid=given["grid"],
            cross_validate=given["cross_validate"],
            seeds=given["seeds"].replace(",", " ").split(),
            settings=read_settings([given["settings"]]),
            from_site=True,
        )
        experiment = start_experiment(given["corpus"], given["name"], plan, user)
        return reverse("admin:experiments_experiment_change", args=[experiment.pk])
