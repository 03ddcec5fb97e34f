from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from django.db import transaction
from django.urls import reverse

from annotation.judging import checks, members, studies
from annotation.judging.answers import member_of
from annotation.judging.models import Study
from dsre_app.accounts import user_named
from dsre_app.management.base import Outcome, WorkbenchCommand
from modeling.errors import InputError
from modeling.experiments.models import Run


class Command(WorkbenchCommand):
    help = "Change a running study. If any change is refused, none is made."

    def arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("study")
        add("--add-runs", nargs="+", default=[], metavar="RUN", help="shared items count once")
        add("--add-annotators", nargs="+", default=[], metavar="USER")
        add("--remove-annotators", nargs="+", default=[], metavar="USER", help="their answers stay")
        add("--invite", type=int, default=0, metavar="N", help="make N single-use links")
        add("--checks", type=Path, metavar="F", help=f"a table of {', '.join(checks.COLUMNS)}")
        add("--target", type=float, help="0.05 for ±5 points, or 0 to judge every item")
        add("--paused", action=BooleanOptionalAction, help="stop taking answers, or go on")
        add("--close", action="store_true", help="for good: no answer can change afterwards")

    @transaction.atomic
    def run(self, given: Namespace) -> Outcome:
        study = Study.named(given.study)
        if given.invite < 0 or (given.invite and given.close):
            raise InputError("--invite takes a positive number, and a study that stays open.")
        if given.add_runs:
            studies.add_runs(study, [Run.named(name) for name in given.add_runs])
        for name in given.remove_annotators:
            members.remove_member(member_of(study, user_named(name)))
        for name in given.add_annotators:
            members.add_member(study, user_named(name))
        if given.target is not None:
            studies.set_target(study, given.target or None)
        if given.checks:
            checks.add_checks_from_table(study, given.checks)
        if given.paused is not None:
            studies.set_paused(study, given.paused)
        links = [reverse("join", args=[members.invite(study).secret]) for _ in range(given.invite)]
        if given.close:
            studies.close_study(study)
        lines = [f"Study “{study}”: {study.status}."]
        lines += [f"Invitation, after the site's address: {link}" for link in links]
        return Outcome(
            "\n".join(lines), {"study": study.name, "status": study.status, "invitations": links}
        )
