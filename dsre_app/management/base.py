"""What every command shares: set-up, errors without tracebacks, and `--json`."""

import json
from argparse import Action, ArgumentError, ArgumentParser, Namespace
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import OperationalError, connection

from annotation.reports.prose import counted
from dsre_app.setting_up import set_up_project
from modeling.atomic import replacing
from modeling.errors import InputError
from modeling.storage_faults import describe_storage_fault

_DATABASE_HINT = "\nCheck that its server runs, and that DATABASE_URL names it."
_OTHER_FORMATS = "xls xlsm ods json jsonl xml html parquet feather pkl npy gz bz2 xz zip".split()


class Outcome(NamedTuple):
    text: str
    data: dict[str, Any]


class _Store(Action):
    """As argparse's own, but a second file for an option does not silently replace the first."""

    def __call__(
        self, parser: ArgumentParser, given: Namespace, value: Any, option_string: str | None = None
    ) -> None:
        if isinstance(value, Path) and getattr(given, self.dest) is not self.default:
            raise ArgumentError(self, "give one file, once")
        setattr(given, self.dest, value)


class WorkbenchCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }
    _stage = ""

    def arguments(self, parser: ArgumentParser) -> None:
        raise NotImplementedError

    def run(self, given: Namespace) -> Outcome | None:
        raise NotImplementedError

    def add_arguments(self, parser: CommandParser) -> None:
        parser.register("action", None, _Store)
        self.arguments(parser)
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, **options: Any) -> None:
        self.as_json = options["json"]
        try:
            set_up_project()
            if outcome := self.run(Namespace(**options)):
                self.show(outcome)
        except InputError as error:
            raise CommandError(error) from error
        except OperationalError as error:
            absent = connection.connection is None
            raise CommandError(f"Database error: {error}{_DATABASE_HINT * absent}") from error
        except OSError as error:
            raise CommandError(describe_storage_fault(error)) from error

    def show(self, outcome: Outcome) -> None:
        self.stdout.write(json.dumps(outcome.data) if self.as_json else outcome.text)
        self.stdout.flush()

    def progress(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def stage(self, name: str, fraction: float) -> None:
        """Prints each stage once."""
        if name != self._stage:
            self._stage = name
            self.progress(name)


@contextmanager
def output_file(path: Path) -> Iterator[BinaryIO]:
    """A failure leaves an existing file as it was."""
    try:
        if path.exists() and not path.is_file():  # A pipe or a device, such as /dev/stdout.
            with path.open("wb") as stream:
                yield stream
        else:
            mode = path.stat().st_mode if path.exists() else 0o666
            with replacing(path.resolve(), mode) as file:
                yield file
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def table_format(path: Path, offered: Collection[str]) -> str:
    """The file's extension. One that promises no particular format gets CSV."""
    extension = path.suffix[1:].lower()
    if extension in offered:
        return extension
    if extension in _OTHER_FORMATS:
        raise InputError(f"{path.name}: this table is written as .{', .'.join(offered)}.")
    return "csv"


def wrote(path: Path, count: int, noun: str) -> Outcome:
    text = f"Wrote {counted(count, noun.removesuffix('s'))} to {path}."
    return Outcome(text, {"output": str(path), noun: count})
