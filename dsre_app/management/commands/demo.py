from argparse import ArgumentParser, Namespace
from pathlib import Path

from django.conf import settings

from dsre_app.demo.project import ANNOTATORS, RESEARCHER, build_demo, demo_corpus, demo_sign_ins
from dsre_app.management.base import Outcome, WorkbenchCommand
from dsre_app.serving import DEFAULT_HOST, DEFAULT_PORT, Site, embedded_workers
from modeling.errors import InputError


class Command(WorkbenchCommand):
    help = "Make a sample project, trained and ready to judge, and serve it."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--train", type=Path, help="instead of the synthetic corpus")
        parser.add_argument("--test", type=Path)
        parser.add_argument("--port", type=int, default=DEFAULT_PORT)

    def run(self, given: Namespace) -> None:
        if bool(given.train) != bool(given.test):
            raise InputError("Give both --train and --test, or neither.")
        site = Site(DEFAULT_HOST, given.port)
        with embedded_workers():
            corpus = demo_corpus(given.train, given.test)
            sign_ins = demo_sign_ins()
            studies = build_demo(corpus, self.progress)
            purposes = {
                ANNOTATORS[0]: "judge items, then settle the disagreements",
                ANNOTATORS[1]: "the partner",
                RESEARCHER: "reports, runs and the admin",
            }
            lines = [
                f"\nDSRE is at {site.address}\n",
                *(f"  {name:<17} {sign_ins[name]:<17} {what}" for name, what in purposes.items()),
                f"\nIts data is in {settings.HOME}. Ctrl-C stops it; nothing is lost.",
            ]
            data = {"address": site.address, "sign_ins": sign_ins, "studies": studies}
            self.show(Outcome("\n".join(lines), data))
            site.serve()
