from argparse import ArgumentParser, Namespace

from annotation.judging.feedback import training_corrections
from dsre_app.management.base import Outcome, WorkbenchCommand
from dsre_app.management.outcomes import run_outcome
from modeling.config import ENCODERS, METHODS, RunConfig
from modeling.errors import InputError
from modeling.experiments import jobs
from modeling.experiments.models import Corpus, Job, Run
from modeling.experiments.runner import run_job
from modeling.experiments.runs import create_training, queue_training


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
        config = RunConfig.build(given.method, given.encoder, given.seed, overrides)
        corpus = Corpus.named(given.corpus)
        corrections = training_corrections(corpus) if given.verdicts else None
        if given.queue:
            job = queue_training(corpus, given.name, config, corrections=corrections)
            if job.lacks_worker:
                self.progress("No worker is running. Start `dsre serve` or `dsre worker`.")
            return Outcome(f"Queued “{given.name}”.", {"run": given.name, "job": job.pk})

        job = create_training(corpus, given.name, config, corrections=corrections)
        self._printed = 0
        try:
            with jobs.repeating(lambda: self._print_log(job.pk)):
                run_job(job.pk)
        except KeyboardInterrupt:
            jobs.cancel(job.pk)
            raise
        self._print_log(job.pk)
        ended = Job.objects.filter(pk=job.pk).first()
        if ended is None or ended.state != Job.State.DONE:
            raise InputError((ended and ended.error) or "The run was cancelled or taken over.")
        return run_outcome(Run.named(given.name))

    def _print_log(self, job_id: int) -> None:
        log = Job.objects.filter(pk=job_id).values_list("log", flat=True).first() or ""
        if fresh := log[self._printed :]:
            self.progress(fresh)
            self._printed = len(log)
