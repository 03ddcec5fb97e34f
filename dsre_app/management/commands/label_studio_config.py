from argparse import ArgumentParser, Namespace

from annotation.judging.models import Study
from annotation.judging.sheets import labelling_config
from dsre_app.management.base import Outcome, WorkbenchCommand


class Command(WorkbenchCommand):
    help = "Print the labelling config for a study's tasks in Label Studio."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study")

    def run(self, given: Namespace) -> Outcome:
        config = labelling_config(Study.named(given.study).guideline)
        return Outcome(config, {"config": config})
