from argparse import ArgumentParser, Namespace

from dsre_app.keeping.cleaning import clean_up
from dsre_app.management.base import Outcome, WorkbenchCommand


class Command(WorkbenchCommand):
    help = "Remove stored folders that nothing uses, partial files and expired sessions."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="only list them")
        parser.add_argument(
            "--force", action="store_true", help="no other database uses this storage"
        )

    def run(self, given: Namespace) -> Outcome:
        found = clean_up(dry_run=given.dry_run, force=given.force)
        partial_files = list(map(str, found.partial_files))
        lines = [
            "Would remove:" if given.dry_run else "Removed:",
            f"  Unused folders: {len(found.folders):,}",
            *(f"    {key}" for key in found.folders),
            f"  Partial files: {len(partial_files):,}",
            *(f"    {path}" for path in partial_files),
            f"  Expired sessions: {found.sessions:,}",
        ]
        if found.spared:
            lines.append(f"Unused folders that are too recent to remove: {len(found.spared):,}")
        data = found._asdict() | {"partial_files": partial_files, "dry_run": given.dry_run}
        return Outcome("\n".join(lines), data)
