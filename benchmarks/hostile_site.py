"""The hostile project as a running site, with trained runs, an experiment and scored sentences."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import Request, urlopen

from benchmarks.hostile import SENTENCE, TEXT, populate
from benchmarks.project import RESEARCHER, Project

_BRIEFLY = ("--set=epochs=1", "--set=min_epoch_batches=1", "--set=filters=4")


class Site:
    def __init__(self, project: Project, address: str) -> None:
        self.project, self.address = project, address
        self.tokens = {name: project.run("api_token", name)["token"] for name in project.passwords}

    def call(self, who: str, method: str, path: str, body: Any = None) -> Any:
        headers = {
            "Authorization": f"Bearer {self.tokens[who]}",
            "Content-Type": "application/json",
        }
        content = None if body is None else json.dumps(body).encode()
        with urlopen(
            Request(f"{self.address}api/{path}", content, headers, method=method)
        ) as reply:
            return json.load(reply)


@contextmanager
def hostile_site() -> Iterator[Site]:
    """No worker is left running, so whatever is queued from here on stays queued."""
    with TemporaryDirectory() as folder, (project := Project(Path(folder))).serving() as address:
        site = Site(project, address)
        populate(project.run, site.call, project.folder)
        lines = [f"--config={TEXT}{method}: {method}" for method in ("pu", "att")]
        project.run("experiment", TEXT, "--name", TEXT, *lines, "--seeds=1", *_BRIEFLY)
        _score_a_sentence(site)
        yield site


def _score_a_sentence(site: Site) -> None:
    run = next(each for each in site.call(RESEARCHER, "GET", "runs/")["results"] if each["method"])
    sentences = {"sentences": [{"text": SENTENCE}], "min_score": 0}
    job = site.call(RESEARCHER, "POST", f"runs/{run['id']}/predict/", sentences)
    with site.project.start("worker", "--queue=default") as worker:
        try:
            while job["state"] in ("queued", "running"):
                time.sleep(1)
                job = site.call(RESEARCHER, "GET", f"jobs/{job['id']}/")
        finally:
            worker.kill()
    if job["state"] != "done":
        raise SystemExit(f"The sentence was not scored: {job}")
