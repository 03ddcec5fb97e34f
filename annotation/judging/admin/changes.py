"""The forms that change a running study."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse

from annotation.judging import checks, members, studies
from annotation.judging.admin.fields import (
    ACCOUNTS,
    FINISHED_RUNS,
    RunsField,
    TargetField,
    adjudicator_field,
)
from annotation.judging.answers import member_of
from annotation.judging.models import Invitation, Study
from modeling.errors import InputError
from modeling.experiments.admin.base import ActionForm
from modeling.experiments.files import briefly_stored


class Change(ActionForm):
    receipt = "Saved."

    def __init__(self, study: Study, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.study, self.title = study, f"{self.title}: {study}"
        self.fields |= self.fields_for(study)

    def fields_for(self, study: Study) -> dict[str, forms.Field]:
        return {}

    def apply(self, **given: Any) -> None:
        raise NotImplementedError

    def save(self, user: User) -> str:
        self.apply(**self.cleaned_data)
        return reverse("admin:judging_study_change", args=[self.study.pk])


class AddRuns(Change):
    title = submit_label = "Add runs"
    introduction = "Only the items that the study lacks are judged, mixed in with those to come."

    def fields_for(self, study: Study) -> dict[str, forms.Field]:
        return {"runs": RunsField(FINISHED_RUNS.filter(corpus=study.corpus).exclude(studies=study))}

    def apply(self, **given: Any) -> None:
        studies.add_runs(self.study, given["runs"])


class Settings(Change):
    title, submit_label = "Target and adjudicator", "Save"

    def fields_for(self, study: Study) -> dict[str, forms.Field]:
        points = study.target and round(100 * study.target, 6)
        self.initial = {"target": points, "adjudicator": study.adjudicator_id}
        return {"target": TargetField(), "adjudicator": adjudicator_field()}

    @transaction.atomic
    def apply(self, **given: Any) -> None:
        if "target" in self.changed_data:
            studies.set_target(self.study, given["target"])
        studies.set_adjudicator(self.study, given["adjudicator"])


class Annotators(Change):
    title, submit_label = "Add or replace annotators", "Save"
    introduction = (
        "The answers of someone who leaves stay and count, and the rest of their share goes to "
        "the others. A researcher or the adjudicator can decide their disputes."
    )

    def fields_for(self, study: Study) -> dict[str, forms.Field]:
        present = study.members.filter(left_at=None).values("user")
        people = {
            "leaving": User.objects.filter(pk__in=present).order_by("username"),
            "joining": ACCOUNTS.exclude(pk__in=present),
        }
        return {
            name: forms.ModelMultipleChoiceField(
                accounts, required=False, widget=forms.CheckboxSelectMultiple
            )
            for name, accounts in people.items()
        }

    @transaction.atomic
    def apply(self, **given: Any) -> None:
        for user in given["leaving"]:
            members.remove_member(member_of(self.study, user))
        for user in given["joining"]:
            members.add_member(self.study, user)


class AddChecks(Change):
    title = submit_label = "Add check items"
    introduction = (
        "Their answers are known. Annotators get them among the other items, the dashboard "
        "shows how many each got right, and no table of the report counts them."
    )

    table = forms.FileField(required=False, help_text=f"Columns: {', '.join(checks.COLUMNS)}.")
    earlier = forms.IntegerField(
        label="Or from other studies",
        required=False,
        help_text="How many to draw from items on which two annotators agreed.",
    )

    def apply(self, **given: Any) -> None:
        if (given["table"] is None) == (given["earlier"] is None):
            raise InputError("Give either a table or a number.")
        if given["table"] is None:
            added = checks.add_earlier_checks(self.study, given["earlier"])
        else:
            with briefly_stored(given["table"]) as path:
                added = checks.add_checks_from_table(self.study, path)
        self.receipt = f"Check items that were new and have been added: {added:,}."


class Invite(Change):
    title = submit_label = "Make an invitation link"

    def apply(self, **given: Any) -> None:
        members.invite(self.study)


class Withdraw(Change):
    title = submit_label = "Withdraw an invitation"

    def fields_for(self, study: Study) -> dict[str, forms.Field]:
        unused = members.open_invitations().filter(study=study)
        return {"invitation": forms.ModelChoiceField[Invitation](unused)}

    def apply(self, **given: Any) -> None:
        members.withdraw(given["invitation"])


class Pause(Change):
    title = submit_label = "Pause"

    def apply(self, **given: Any) -> None:
        studies.set_paused(self.study, True)


class Resume(Change):
    title = submit_label = "Resume"

    def apply(self, **given: Any) -> None:
        studies.set_paused(self.study, False)


class Close(Change):
    title = submit_label = "Close the study"
    introduction = "This is for good: no answer or run can be added or changed afterwards."

    def apply(self, **given: Any) -> None:
        studies.close_study(self.study)


CHANGES: dict[str, type[Change]] = {
    "runs": AddRuns,
    "settings": Settings,
    "annotators": Annotators,
    "checks": AddChecks,
    "invite": Invite,
    "withdraw": Withdraw,
    "pause": Pause,
    "resume": Resume,
    "close": Close,
}
