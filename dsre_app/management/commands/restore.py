from argparse import ArgumentParser, Namespace
from pathlib import Path

from dsre_app.keeping.restore import restore
from dsre_app.management.backups import contents
from dsre_app.management.base import Outcome, WorkbenchCommand


class Command(WorkbenchCommand):
    help = "Restore a backup, wholly or not at all, on SQLite or PostgreSQL."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--replace", action="store_true", help="a project that has data; it is backed up first"
        )

    def run(self, given: Namespace) -> Outcome:
        manifest, replaced = restore(given.file, replace=given.replace, say=self.progress)
        text, data = contents(manifest)
        lines = [f"Restored the backup of {manifest.made_at}. Everyone must sign in again.", text]
        if replaced:
            lines.append(f"The project that it replaced is in {replaced}.")
        return Outcome("\n".join(lines), data | {"replaced": replaced and str(replaced)})
