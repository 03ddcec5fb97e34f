"""Times every page, API list and command on a generated project of NYT10's size, slowest first.

The project is on SQLite. It is built in the folder once, and each run works on a copy of it.
"""

import argparse
import os
import shutil
from pathlib import Path

import django

from benchmarks.markdown import print_head, print_row
from benchmarks.project import Project

# They import Django's models, which must wait for the settings.
lazy from benchmarks.everything import commands, making, pages


def open_project(folder: Path, scale: float) -> Project:
    home, original = folder / "home", folder / "original"
    shutil.rmtree(home, ignore_errors=True)
    if kept := original.exists():
        shutil.copytree(original, home)
    os.environ |= {
        "DJANGO_SETTINGS_MODULE": "dsre_app.settings",
        "DSRE_HOME": str(home),
        "DATABASE_URL": "",
        "CELERY_BROKER_URL": "",
    }
    django.setup()
    project = Project(folder, kept=kept)
    if not kept:
        making.fill(project, scale)
        unfinished: Path = shutil.copytree(home, folder / "unfinished", dirs_exist_ok=True)
        unfinished.rename(original)
    return project


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new one, or one that an earlier run made")
    parser.add_argument("--scale", type=float, default=1.0, help="times NYT10's size, if new")
    given = parser.parse_args()
    if any(given.folder.glob("*")) and not (given.folder / "generated").is_dir():
        parser.error(f"{given.folder} has files of its own. Give a new folder.")
    (given.folder / "generated").mkdir(parents=True, exist_ok=True)
    project = open_project(given.folder.resolve(), given.scale)

    of_commands, other_commands = commands.measure(project)  # The first migrates a kept project.
    of_pages, other_pages = pages.measure()
    print_head("", "Processor, s", "Clock, s")
    for title, *times in sorted(of_commands + of_pages, key=lambda each: -each.processor_seconds):
        print_row(title, *(f"{seconds:.2f}" for seconds in times))
    print("\nNot timed:", *other_commands, *other_pages, sep="\n- ")


if __name__ == "__main__":
    main()
