from argparse import ArgumentParser, Namespace
from pathlib import Path

from annotation.judging.models import Study
from annotation.reports.new_facts.offer import offer_for
from annotation.reports.new_facts.wish import DEFAULTS, HELP, Wish
from dsre_app.management.base import Outcome, WorkbenchCommand, output_file, table_format, wrote
from modeling.experiments.models import Run
from modeling.fact_files import WRITERS


class Command(WorkbenchCommand):
    help = (
        "Write as many of a run's new facts, with their evidence, as a study's verdicts can "
        "promise at a precision."
    )

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run")
        parser.add_argument("--output", type=Path, required=True, help=f".{', .'.join(WRITERS)}")
        for name, default in DEFAULTS.items():
            described = f"{HELP[name]} By default, {default}.".replace("%", "%%")
            parser.add_argument(f"--{name}", default=default, metavar="SHARE", help=described)
        parser.add_argument("--study", help=HELP["study"])

    def run(self, given: Namespace) -> Outcome:
        write = WRITERS[table_format(given.output, WRITERS)]
        study = None if given.study is None else Study.named(given.study)
        wish = Wish.typed(given.precision, given.confidence, study)
        offer = offer_for(Run.named(given.run), wish)
        facts = offer.facts()
        with output_file(given.output) as file:
            write(file, facts)
        text, data = wrote(given.output, len(facts), "facts")
        return Outcome(f"{offer.message}\n{text}", data | offer.summary())
