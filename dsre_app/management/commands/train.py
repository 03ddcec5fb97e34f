from argparse import ArgumentParser, Namespace

from annotation.judging.feedback import training_corrections
from dsre_app.management import foreground
from dsre_app.management.base import Outcome, WorkbenchCommand
from modeling.config import ENCODERS, METHODS, RunConfig
from modeling.config.transformer import with_local_model
from modeling.experiments.models import Corpus
from modeling.experiments.runs import create_training


class Command(WorkbenchCommand):
    help = "Train an extractor, predict the test split and evaluate."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus")
        parser.add_argument("--method", required=True, help=", ".join(METHODS))
        parser.add_argument("--name", required=True, metavar="RUN")
        parser.add_argument("--encoder", help=f"{', '.join(ENCODERS)}; by default the method's")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
        parser.add_argument(
            "--verdicts", action="store_true", help="let training studies override distant labels"
        )
        parser.add_argument("--queue", action="store_true", help="leave it to a worker")

    def run(self, given: Namespace) -> Outcome:
        overrides = {key.strip(): value for key, _, value in (s.partition("=") for s in given.set)}
        config = RunConfig.build(
            given.method, given.encoder, given.seed, with_local_model(overrides)
        )
        corpus = Corpus.named(given.corpus)
        corrections = training_corrections(corpus) if given.verdicts else None
        job = create_training(corpus, given.name, config, corrections=corrections)
        return (foreground.queued if given.queue else foreground.trained)(job, self.progress)
