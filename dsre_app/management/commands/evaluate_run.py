from argparse import ArgumentParser, Namespace

from annotation.judging.feedback import corrected_evaluation
from dsre_app.management.base import Outcome, WorkbenchCommand
from dsre_app.management.outcomes import run_outcome, scores_outcome
from modeling.experiments.models import Run


class Command(WorkbenchCommand):
    help = "Print a run's held-out scores, and the same as settled verdicts correct them."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run")

    def run(self, given: Namespace) -> Outcome:
        run = Run.named(given.run)
        evaluation = corrected_evaluation(run)
        held_out = run_outcome(run)
        corrected = scores_outcome("corrected", evaluation.pop("corrected"))
        heading = (
            "Corrected by verdicts ({total:,}; gold facts added {added:,}, removed {removed:,}):"
            if corrected.data
            else "No test pair has a settled verdict, so nothing is corrected."
        )
        lines = [held_out.text, heading.format(**evaluation["verdicts"]), corrected.text]
        return Outcome(
            "\n".join(filter(None, [*lines, *evaluation["caveats"]])),
            held_out.data | evaluation | {"corrected": None} | corrected.data,
        )
