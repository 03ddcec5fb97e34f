from argparse import ArgumentParser, Namespace
from pathlib import Path

from dsre_app.management.base import Outcome, WorkbenchCommand, output_file
from modeling.bundle import write_bundle
from modeling.experiments.models import Run


class Command(WorkbenchCommand):
    help = "Write a trained run's model as one zip file, which Python can load without the site."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run")
        parser.add_argument("--output", type=Path, required=True, help="such as model.zip")

    def run(self, given: Namespace) -> Outcome:
        folder = Run.named(given.run).model_path()
        with output_file(given.output) as file:
            write_bundle(folder, file)
        return Outcome(f"Wrote the model to {given.output}.", {"output": str(given.output)})
