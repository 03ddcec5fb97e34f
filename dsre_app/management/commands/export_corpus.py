from argparse import ArgumentParser, Namespace
from pathlib import Path

from dsre_app.management.base import Outcome, WorkbenchCommand, output_file, wrote
from modeling.corpus.store import SPLITS
from modeling.errors import InputError
from modeling.experiments.exports import OPTIONS, export_corpus
from modeling.experiments.models import Corpus, Run

_OTHER_FORMATS = ".csv .tsv .xlsx .xls .gz .bz2 .xz .zip".split()


class Command(WorkbenchCommand):
    help = "Write a split of a corpus as OpenNRE JSON lines."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("corpus")
        parser.add_argument("--output", type=Path, required=True, help=".jsonl or .txt")
        parser.add_argument("--split", choices=SPLITS, default="train", help="by default, train")
        parser.add_argument("--filtered", action="store_true", help=OPTIONS["filtered"])
        parser.add_argument("--cleaned-by", metavar="RUN", help=OPTIONS["cleaned_by"])

    def run(self, given: Namespace) -> Outcome:
        if given.output.suffix.lower() in _OTHER_FORMATS:
            raise InputError(f"{given.output.name}: a corpus is written as .jsonl or .txt.")
        corpus = Corpus.named(given.corpus)
        run = None if given.cleaned_by is None else Run.named(given.cleaned_by)
        rows = export_corpus(corpus, given.split, given.filtered, run)
        with output_file(given.output) as file:
            file.writelines(rows)
        return wrote(given.output, len(rows), "rows")
