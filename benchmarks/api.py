"""The API's answer call and its lists, through a real server, on a half-judged study."""

import argparse
import json
import statistics
import time
from collections.abc import Iterator
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

import numpy as np

from benchmarks.generated import SENTENCES, write_corpus, write_runs
from benchmarks.markdown import print_head, print_row
from benchmarks.project import ANNOTATORS, RESEARCHER, Project

CYCLES, READS = 500, 7
PAGE_SIZE = 100


class Script:
    """One user's calls, on a connection that stays open."""

    def __init__(self, project: Project, address: str, user: str) -> None:
        self.connection = HTTPConnection(urlsplit(address).netloc)
        token = project.run("api_token", user)["token"]
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self.result: Any = None

    def call(self, path: str, body: dict[str, object] | None = None) -> float:
        """Milliseconds."""
        method, sent = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        started = time.perf_counter()
        self.connection.request(method, f"/api/{path}", sent, self.headers)
        response = self.connection.getresponse()
        self.result = json.load(response)
        if response.status != 200:
            raise SystemExit(f"{path}: {self.result}")
        return 1000 * (time.perf_counter() - started)

    def answer(self) -> float:
        given = {"item": self.result["next"]["item"], "verdict": "yes", "token": str(uuid4())}
        return self.call("studies/1/answers/", given | {"milliseconds": 900, "simulated": True})


def prepare(project: Project, items: int) -> None:
    """Simulated annotators disagree on half of the items, and the rest await a second answer."""
    folder, chance = project.folder, np.random.default_rng(0)
    pairs = write_corpus(folder / "test.txt", SENTENCES["test"], chance)
    write_runs([folder / "run.tsv"], pairs, items, chance)
    project.run("import_corpus", "c", "--test", folder / "test.txt")
    project.run("import_run", "c", folder / "run.tsv", "--name", "r")
    project.run("create_study", "s", "--runs", "r", "--top", items, "--annotators", *ANNOTATORS)
    numbers = [item["item"] for item in project.items("s")]
    project.answer("s", ANNOTATORS[0], dict.fromkeys(numbers[: items // 2], True))
    project.answer("s", ANNOTATORS[1], dict.fromkeys(numbers, False))


def measure(project: Project, address: str) -> Iterator[tuple[str, float]]:
    lead, annotator = (Script(project, address, user) for user in (RESEARCHER, ANNOTATORS[0]))
    annotator.call("studies/1/next/", {})
    yield (
        "Answer stored and next item",
        statistics.median(annotator.answer() for _ in range(CYCLES)),
    )
    lists = {
        "Own answers": (annotator, "studies/1/answers/?"),
        "An annotator's disputes": (annotator, "studies/1/items/?state=disputed&"),
        "All disputes": (lead, "studies/1/items/?state=disputed&"),
        "Predictions": (lead, "runs/1/predictions/?"),
    }
    for title, (script, path) in lists.items():
        script.call(path)
        for place, page in ("first", 1), ("last full", script.result["count"] // PAGE_SIZE):
            times = (script.call(f"{path}page={page}") for _ in range(READS))
            yield f"{title}, {place} page", statistics.median(times)
    yield "Dashboard", statistics.median(lead.call("studies/1/dashboard/") for _ in range(READS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=50_000)
    items = parser.parse_args().items
    with TemporaryDirectory() as scratch:
        project = Project(Path(scratch))
        prepare(project, items)
        with project.serving() as address:
            print_head("", "Median, ms")
            for title, milliseconds in measure(project, address):
                print_row(title, f"{milliseconds:.1f}")


if __name__ == "__main__":
    main()
