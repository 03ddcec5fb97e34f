"""A scratch project, driven through the command line as a user's script would drive it."""

import csv
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from modeling.tables import write_table

ANNOTATORS = ("first", "second")
RESEARCHER = "lead"


def finish(command: subprocess.Popen[str]) -> tuple[str, float, float]:
    """What a new command prints, its seconds, and the peak megabytes of its largest process."""
    started = time.perf_counter()
    with command:
        printed = "".join(command.stdout or ())
        _, status, usage = os.wait4(command.pid, 0)
    if status:
        raise SystemExit(f"This failed: {command.args!r}")
    return printed, time.perf_counter() - started, usage.ru_maxrss / 1024


def _seconds_of_children() -> float:
    """Processor time, which a busy machine distorts less than the clock's."""
    times = os.times()
    return times.children_user + times.children_system


class Project:
    """On `database`, or on `DATABASE_URL` if that is set. Either must be empty.

    One that is `kept` has, or will be given, the accounts and data of an earlier one.
    """

    def __init__(self, folder: Path, database: str = "", *, kept: bool = False) -> None:
        self.folder = folder
        self.environment = os.environ | {"DSRE_HOME": str(folder / "home")}
        if database:
            self.environment["DATABASE_URL"] = database
        self.seconds = self.processor_seconds = self.megabytes = 0.0  # Of the last command.
        roles = dict.fromkeys(ANNOTATORS, "annotator") | {RESEARCHER: "researcher"}
        self.passwords = {
            name: self.run("add_user", name, "--role", role)["password"]
            for name, role in roles.items()
            if not kept
        }

    def start(self, *arguments: object, log: IO[str] | None = None) -> subprocess.Popen[str]:
        line = [sys.executable, "-m", "dsre_app", *map(str, arguments), "--json"]
        return subprocess.Popen(
            line, env=self.environment, stdout=subprocess.PIPE, stderr=log, text=True
        )

    @contextmanager
    def serving(self) -> Iterator[str]:
        """The site's address."""
        with self.start("serve", "--no-worker", "--port", 0) as server:
            self.server = server.pid
            try:
                yield json.loads(next(iter(server.stdout or ())))["address"]
            finally:
                server.kill()

    def server_megabytes(self) -> float:
        """Its peak so far."""
        status = Path(f"/proc/{self.server}/status").read_text()
        [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", status)
        return int(kilobytes) / 1024

    def run(self, *arguments: object, log: IO[str] | None = None) -> Any:
        before = _seconds_of_children()
        printed, self.seconds, self.megabytes = finish(self.start(*arguments, log=log))
        self.processor_seconds = _seconds_of_children() - before
        return json.loads(printed)

    def items(self, study: str, *options: str) -> list[dict[str, str]]:
        path = self.folder / "items.csv"
        self.run("export_items", study, "--output", path, *options)
        with path.open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def answer(self, study: str, annotator: str, verdicts: Mapping[str, bool]) -> None:
        self._import("import_judgements", study, verdicts.items(), "--annotator", annotator)

    def resolve(self, study: str, verdicts: Mapping[str, bool]) -> None:
        self._import("import_resolutions", study, verdicts.items(), "--user", RESEARCHER)

    def _import(
        self, command: str, study: str, rows: Iterable[tuple[str, bool]], *who: str
    ) -> None:
        path = self.folder / "verdicts.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            write_table(file, [("item", "verdict"), *rows])
        self.run(command, study, path, *who, "--simulated")
