from argparse import ArgumentParser, Namespace

from dsre_app.management import foreground
from dsre_app.management.base import Outcome, WorkbenchCommand
from modeling.errors import InputError
from modeling.experiments import jobs
from modeling.experiments.models import Job, Run


class Command(WorkbenchCommand):
    help = "Go on with a run that failed, from its last finished epoch."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run")
        parser.add_argument("--queue", action="store_true", help="leave it to a worker")

    def run(self, given: Namespace) -> Outcome:
        if not (job := Job.objects.filter(run=Run.named(given.run)).first()):
            raise InputError(f"The run “{given.run}” was imported, so there is nothing to resume.")
        jobs.resume(job)
        return (foreground.queued if given.queue else foreground.trained)(job, self.progress)
