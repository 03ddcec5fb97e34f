"""Fifty simulated annotators judge while workers train and import corpora of NYT10's size.

It uses DATABASE_URL, which must be empty, and CELERY_BROKER_URL if they are set.
"""

import argparse
import json
import random
import re
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import requests

from benchmarks.generated import SENTENCES, write_corpus, write_runs
from benchmarks.markdown import print_head, print_row
from benchmarks.project import ANNOTATORS, RESEARCHER, Project
from benchmarks.visitor import Visitor

ITEMS = 20_000
PAGES = {"My answers": "studies/1/answers/", "Disagreements": "studies/1/inbox/"}
PAGE_SHARE = 0.02  # Of an annotator's turns.
PASSWORD = dict.fromkeys(("password1", "password2"), "a long enough phrase")


class Crowd:
    """Any request that fails ends the benchmark."""

    def __init__(self, seconds: float, pause: float) -> None:
        self.end, self.pause = time.monotonic() + seconds, pause
        self.latencies: dict[str, list[float]] = defaultdict(list)
        self.acknowledged: list[tuple[int, str, str]] = []

    def going_on(self) -> bool:
        return time.monotonic() < self.end

    def judge(self, name: str, visitor: Visitor) -> None:
        chance = random.Random(name)
        while self.going_on():
            time.sleep(chance.expovariate(1 / self.pause))
            if chance.random() < PAGE_SHARE:
                title = chance.choice(list(PAGES))
                self.latencies[title].append(visitor.open(PAGES[title]))
                self.latencies["The desk, whole"].append(visitor.open("studies/1/desk/"))
                continue
            [(path, item)] = re.findall(r'hx-post="/(.*?(\d+)/)"', visitor.page)[:1]
            verdict = "yes" if chance.random() < 0.9 else "no"
            self.latencies["An answer, and the next item"].append(
                visitor.submit(path, verdict=verdict)
            )
            self.acknowledged.append((int(item), name, verdict))


class Api:
    def __init__(self, address: str, token: str) -> None:
        self.address, self.headers = f"{address}api/", {"Authorization": f"Bearer {token}"}

    def __call__(self, method: str, path: str, **content: Any) -> Any:
        response = requests.request(method, self.address + path, headers=self.headers, **content)
        response.raise_for_status()
        return response.json()


def keep_importing(api: Api, paths: dict[str, Path], crowd: Crowd) -> int:
    """One upload after another, for as long as the crowd judges. Returns how many."""
    for number in count(1):
        files = {split: path.read_bytes() for split, path in paths.items()}
        job = api("POST", "corpora/import/", data={"name": f"large {number}"}, files=files)
        while job["state"] in ("queued", "running"):
            time.sleep(1)
            job = api("GET", f"jobs/{job['id']}/")
        if job["state"] != "done":
            raise SystemExit(f"An import ended so: {job}")
        if not crowd.going_on():
            break
    return number


def prepare(project: Project, annotators: int) -> tuple[dict[str, Path], list[str]]:
    """The large corpus's files, and an invitation for each annotator."""
    chance, run = np.random.default_rng(0), project.folder / "run.tsv"
    paths = {split: project.folder / f"{split}.txt" for split in SENTENCES}
    pairs = {split: write_corpus(path, SENTENCES[split], chance) for split, path in paths.items()}
    write_runs([run], pairs["test"], ITEMS, chance)
    project.run("import_corpus", "c", *(f"--{split}={path}" for split, path in paths.items()))
    project.run("import_run", "c", run, "--name=run")
    project.run("create_study", "s", "--runs=run", "--top", ITEMS, "--annotators", *ANNOTATORS)
    for split, path in paths.items():
        write_corpus(path, 10 * SENTENCES[split], chance)
    return paths, project.run("change_study", "s", "--invite", annotators)["invitations"]


def joined(address: str, name: str, invitation: str) -> Visitor:
    visitor = Visitor(address)
    visitor.open(invitation[1:])
    visitor.submit(invitation[1:], username=name, **PASSWORD)
    visitor.open("studies/1/desk/")
    return visitor


def stored_answers(project: Project) -> list[tuple[int, str, str]]:
    project.run("export_judgements", "s", "--output", path := project.folder / "all.jsonl")
    said = map(json.loads, path.read_text().splitlines())
    return [(each["item"], each["user"], each["verdict"]) for each in said]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--annotators", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--pause", type=float, default=2, help="mean seconds between two answers")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        project = Project(Path(scratch))
        paths, invitations = prepare(project, given.annotators)
        token = project.run("api_token", RESEARCHER)["token"]
        job = project.run("train", "c", "--method=pu", "--name=pu", "--set=epochs=1000", "--queue")
        with project.start("serve", "--port", 0) as server:
            try:
                address = json.loads(next(iter(server.stdout or ())))["address"]
                api = Api(address, token)
                visitors = {
                    f"simulated{n}": joined(address, f"simulated{n}", link)
                    for n, link in enumerate(invitations)
                }
                crowd = Crowd(given.seconds, given.pause)
                with ThreadPoolExecutor(len(visitors) + 1) as pool:
                    imports = pool.submit(keep_importing, api, paths, crowd)
                    list(pool.map(crowd.judge, visitors, visitors.values()))
                training = api("GET", f"jobs/{job['job']}/")
            finally:
                server.terminate()
        if sorted(stored_answers(project)) != sorted(crowd.acknowledged):
            raise SystemExit("The stored answers are not those that were acknowledged.")

    print(f"No request failed, and all {len(crowd.acknowledged):,} answers are stored once.")
    print(f"Imports done: {imports.result()}. The training is {training['state']}, ", end="")
    print(f"at “{training['stage']}”. Its attempts: {training['log'].count('Attempt')}.")
    print_head("ms", "Requests", "Median", "95%", "99%", "Slowest")
    for title, seconds in crowd.latencies.items():
        figures = len(seconds), *np.percentile(seconds, [50, 95, 99, 100]) * 1000
        print_row(title, *(f"{figure:,.0f}" for figure in figures))


if __name__ == "__main__":
    main()
