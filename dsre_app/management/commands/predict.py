from argparse import ArgumentParser, Namespace
from pathlib import Path

from dsre_app.management.base import Outcome, WorkbenchCommand, output_file, table_format, wrote
from dsre_app.management.outcomes import tell_of_skipped
from modeling.columns import parse_choice
from modeling.errors import InputError
from modeling.experiments.marks import MarkedFacts
from modeling.experiments.models import Run
from modeling.fact_files import WRITERS
from modeling.facts import LISTED_BY_DEFAULT
from modeling.training.events import TrainingError
from modeling.training.process import let_idle_threads_sleep
lazy from modeling import library  # It takes seconds, which a refusal need not wait for.


class Command(WorkbenchCommand):
    help = (
        "Score new sentences with a trained run, and write the facts with their evidence. Without "
        f"--top or --min-score: {LISTED_BY_DEFAULT}."
    )

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run")
        parser.add_argument("file", type=Path, help="in any corpus format; labels are ignored")
        parser.add_argument("--output", type=Path, required=True, help=f".{', .'.join(WRITERS)}")
        parser.add_argument(
            "--columns", default="", metavar="text=A,head=B,tail=C", help="of a table"
        )
        parser.add_argument("--top", type=int, metavar="N", help="only the N best facts")
        parser.add_argument(
            "--min-score", type=float, metavar="P", help="only facts that score this; 0 gives all"
        )

    def run(self, given: Namespace) -> Outcome:
        write = WRITERS[table_format(given.output, WRITERS)]
        run = Run.named(given.run)
        model = run.model_path()
        if given.output.resolve() == given.file.resolve():
            raise InputError(f"The output would replace {given.file.name}. Give another file.")
        with output_file(given.output) as file:
            let_idle_threads_sleep()
            try:
                facts = library.load(model).predict_file(
                    given.file,
                    columns=parse_choice(given.columns),
                    top=given.top,
                    min_score=given.min_score,
                )
            except TrainingError as error:
                raise InputError(str(error)) from error
            write(file, MarkedFacts(facts, run))
        skipped = [row._asdict() for row in facts.skipped]
        tell_of_skipped(skipped, self.progress)
        text, data = wrote(given.output, len(facts), "facts")
        rows = {"skipped_rows": skipped, "guesses": facts.guesses}
        return Outcome(f"{facts.describe()} {text}", data | facts.counts | rows)
