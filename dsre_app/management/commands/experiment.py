from argparse import ArgumentParser, Namespace

from dsre_app.management.base import Outcome
from dsre_app.management.experiments import ExperimentCommand
from modeling.config.presets import PRESETS
from modeling.experiments.conducting import start_experiment
from modeling.experiments.models import Corpus
from modeling.experiments.notation import SYNTAX, read_settings
from modeling.experiments.plans import DEFAULT_SEEDS, Plan


class Command(ExperimentCommand):
    help = "Train a preset, your own configurations or a grid over seeds, and compare them."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus")
        parser.add_argument("--name", required=True)
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("--preset", help=", ".join(PRESETS))
        what.add_argument(
            "--config", action="append", default=[], help=f"'{SYNTAX}', the baseline first"
        )
        what.add_argument("--grid", nargs="+", help="as in 'pu alpha=0.5,0.7 beta=0.1,1'")
        parser.add_argument(
            "--cross-validate", action="store_true", help="choose the grid's point on three folds"
        )
        usual = f"by default, {' '.join(map(str, DEFAULT_SEEDS))}"
        parser.add_argument(
            "--seeds", type=int, nargs="+", default=DEFAULT_SEEDS, metavar="N", help=usual
        )
        parser.add_argument(
            "--set", action="append", default=[], metavar="KEY=VALUE", help="for all that have it"
        )
        parser.add_argument("--queue", action="store_true", help="leave it to the workers")

    def run(self, given: Namespace) -> Outcome:
        plan = Plan(
            preset=given.preset,
            configurations=given.config,
            grid=" ".join(given.grid or ()),
            cross_validate=given.cross_validate,
            seeds=given.seeds,
            settings=read_settings(given.set),
        )
        experiment = start_experiment(Corpus.named(given.corpus), given.name, plan)
        return self.status(experiment) if given.queue else self.see_through(experiment)
