from argparse import ArgumentParser, Namespace

from django.db.models import TextChoices

from annotation.judging.design import Design
from annotation.judging.models import Study
from annotation.judging.progress import item_counts
from annotation.judging.studies import create_study
from dsre_app.accounts import user_named
from dsre_app.management.base import Outcome, WorkbenchCommand
from modeling.experiments.models import Run

_CHOICES: dict[str, tuple[type[TextChoices], str]] = {
    "--kind": (Study.Kind, Design.kind),
    "--scope": (Study.Scope, Design.scope),
    "--test-set": (Study.TestSet, Design.test_set),
}


class Command(WorkbenchCommand):
    help = "Open a study in which annotators judge the runs' top predictions, or their doubts."

    def arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("name")
        add("--runs", nargs="+", required=True, metavar="RUN", help="finished, on one corpus")
        add("--annotators", nargs="+", required=True, metavar="USER", help="two or more")
        add("--adjudicator", metavar="USER", help="may decide disputes, as any researcher may")
        add("--top", type=int, default=Design.top, metavar="N", help="by default, %(default)s")
        for flag, (choices, default) in _CHOICES.items():
            meanings = "; ".join(f"{value} ({label})" for value, label in choices.choices)
            add(
                flag,
                choices=choices.values,
                default=default,
                help=f"{meanings}. By default, {default}",
            )
        add("--sample", type=int, metavar="N", help="size of a selector study's samples")
        add("--seed", type=int, default=Design.seed, help="of the queue's order and the samples")
        add("--target", type=float, help="0.05 stops once each P@N is known to ±5 points")
        add("--fresh", action="store_true", help="inherit no verdicts from earlier studies")

    def run(self, given: Namespace) -> Outcome:
        study = create_study(
            given.name,
            [Run.named(name) for name in given.runs],
            [user_named(name) for name in given.annotators],
            Design.from_options(vars(given)),
            adjudicator=user_named(given.adjudicator) if given.adjudicator else None,
        )
        counts = item_counts(study)
        items, inherited = counts["open"], counts["inheritance"]
        return Outcome(
            f"Study “{study}”: {items:,} items to judge, {inherited:,} settled already.",
            {"study": study.name, "items": items, "inherited": inherited},
        )
