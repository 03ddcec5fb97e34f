from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from dsre_app.management.base import Outcome, WorkbenchCommand
from dsre_app.management.outcomes import corpus_outcome
from modeling.corpus.alignment.options import LAYOUTS, SETTINGS, TEXT_OPTIONS, Options
from modeling.experiments.building import REQUIRED_SOURCES, SOURCE_ROLES, build_corpus


class Command(WorkbenchCommand):
    help = "Build a corpus by distant supervision, from plain text and a table of facts."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        several: dict[str, Any] = {"nargs": "+", "action": "extend"}
        for role, explanation in SOURCE_ROLES.items():
            parser.add_argument(
                f"--{role}",
                type=Path,
                metavar="FILE",
                **(several if role == "text" else {}),
                required=role in REQUIRED_SOURCES,
                help=explanation,
            )
        for option, explanation in TEXT_OPTIONS.items():
            choices = LAYOUTS if option == "lines" else None
            parser.add_argument(f"--{option}", default="", choices=choices, help=explanation)
        for setting in SETTINGS:
            flag = f"--{setting.name.replace('_', '-')}"
            if setting.type is bool:
                parser.add_argument(flag, action="store_true", help=setting.help)
            else:
                hint = f"{setting.help} By default {setting.default}."
                parser.add_argument(
                    flag, type=setting.type, default=setting.default, metavar="N", help=hint
                )

    def run(self, given: Namespace) -> Outcome:
        corpus = build_corpus(
            given.name,
            **{role: getattr(given, role) for role in SOURCE_ROLES},
            options=Options(**{each.name: getattr(given, each.name) for each in fields(Options)}),
            on_progress=self.stage,
        )
        return corpus_outcome(corpus, self.progress)
