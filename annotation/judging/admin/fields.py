"""Fields that opening a study and changing one share."""

from typing import Any

from django import forms
from django.contrib.auth.models import User

from annotation.judging.design import TARGETS
from modeling.experiments.models import Run

ACCOUNTS = User.objects.filter(is_active=True).order_by("is_staff", "username")
FINISHED_RUNS = (
    Run.objects.exclude(folder="")
    .select_related("corpus")
    .only("name", "method", "selects", "folder", "verdicts", "corpus__name")
    .order_by("-corpus", "pk")
)


class RunsField(forms.ModelMultipleChoiceField[Run]):
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, run: Run) -> str:
        about = [run.method or "imported", run.verdict_mark, f"on {run.corpus}"]
        return f"{run} ({', '.join(filter(None, about))})"


class TargetField(forms.FloatField):
    """Typed in points, and cleaned to a fraction."""

    def __init__(self) -> None:
        super().__init__(
            label="Target, ± points",
            required=False,
            min_value=round(100 * TARGETS[0]),
            max_value=round(100 * TARGETS[1]),
            help_text="With 5, the study ends once each run's interval is 10 points wide. "
            "Without one, every item is judged and the figures are exact.",
        )

    def clean(self, value: Any) -> float | None:
        points: float | None = super().clean(value)
        return points and points / 100


def adjudicator_field() -> forms.ModelChoiceField[User]:
    return forms.ModelChoiceField(
        ACCOUNTS, required=False, help_text="May decide disputed items, as any researcher may."
    )
