from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from dsre_app.keeping.backup import back_up
from dsre_app.management.backups import contents
from dsre_app.management.base import Outcome, WorkbenchCommand


class Command(WorkbenchCommand):
    help = "Write the database and its stored files to one file. The site may be in use."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="such as project.dsre")
        parser.add_argument(
            "--allow-missing", action="store_true", help="even if the storage has lost folders"
        )

    def run(self, given: Namespace) -> Outcome:
        say = partial(self.stage, fraction=0)
        text, data = contents(back_up(given.file, allow_missing=given.allow_missing, say=say))
        size = given.file.stat().st_size
        return Outcome(
            f"Wrote {given.file}, {size / 1e6:,.1f} MB.\n{text}",
            {"output": str(given.file), "bytes": size, **data},
        )
