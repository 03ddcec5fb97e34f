from argparse import ArgumentParser, Namespace
from pathlib import Path

from dsre_app.management.base import Outcome, WorkbenchCommand
from dsre_app.management.outcomes import corpus_outcome
from modeling.columns import parse_choice
from modeling.experiments.corpora import FILE_ROLES, import_corpus


class Command(WorkbenchCommand):
    help = "Import a corpus. The format of each file is detected from its content."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        for role, explanation in FILE_ROLES.items():
            parser.add_argument(
                f"--{role}", type=Path, metavar="FILE", required=role == "test", help=explanation
            )
        parser.add_argument("--na", metavar="LABEL", help="the label that means no relation")
        parser.add_argument(
            "--columns",
            default="",
            metavar="text=A,head=B,tail=C,relation=D",
            help="a table's columns, by title or number; also head_id and tail_id",
        )

    def run(self, given: Namespace) -> Outcome:
        paths = {role: path for role in FILE_ROLES if (path := getattr(given, role))}
        corpus = import_corpus(
            given.name,
            paths,
            na=given.na,
            columns=parse_choice(given.columns),
            on_progress=self.stage,
        )
        return corpus_outcome(corpus, self.progress)
