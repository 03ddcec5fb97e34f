"""The project: a corpus, runs, an experiment, scored sentences and a study of each kind."""

import time
from collections.abc import Mapping

import numpy as np
from django.contrib.auth.models import User
from django.db import connections
from django.test import Client

from benchmarks.generated import RELATIONS, SENTENCES, write_corpus, write_runs
from benchmarks.project import ANNOTATORS, RESEARCHER, Project

CORPUS, TRAINED, IMPORTED, EXPERIMENT = "nyt", "trained", "imported", "experiment"
STUDIES = ("facts", "selector", "training")
ITEMS, LARGE_BAG = 10_000, 10_000
IMPORTED_SHARE = 0.4  # Of all candidates, which makes nearly two million.
# What a run stores does not depend on how well it has learned.
QUICK = "--set=epochs=1", "--set=label_share=0.02"


def client_of(name: str) -> Client:
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get(username=name))
    return client


def fill(project: Project, scale: float) -> None:
    _import(project, scale)
    project.run("train", CORPUS, "--name", TRAINED, "--method=pu", *QUICK)
    rivals = "--config=ave", "--config=att", "--seeds", 1, 2, "--set=filters=16"
    project.run("experiment", CORPUS, "--name", EXPERIMENT, *rivals, *QUICK)
    items = round(ITEMS * scale)
    designs: Mapping[str, tuple[object, ...]] = {
        "facts": (TRAINED, IMPORTED, "--top", items // 2),
        "selector": (TRAINED, "--top", items // 3),  # With its two samples.
        "training": (TRAINED, "--top", items),
    }
    for kind in STUDIES:
        design = "--kind", kind, "--runs", *designs[kind], "--annotators", *ANNOTATORS
        project.run("create_study", kind, *design)
        _judge_half(project, kind)
    _score_test_file(project)
    connections.close_all()


def _import(project: Project, scale: float) -> None:
    train, test, run = (
        project.folder / "generated" / n for n in ("train.txt", "test.txt", "run.tsv")
    )
    chance, large = np.random.default_rng(0), round(LARGE_BAG * scale)
    write_corpus(train, round(SENTENCES["train"] * 10 * scale), chance)
    pairs = write_corpus(test, round(SENTENCES["test"] * 10 * scale) - large, chance)
    with test.open("a", encoding="utf-8") as file:  # Its ids make it the first pair.
        file.writelines(f"a\tb\ta\tb\tr0\ta w{n} b\n" for n in range(large))
        file.write("An unusable row\n")
    write_runs([run], pairs, round(IMPORTED_SHARE * len(pairs) * RELATIONS), chance)
    project.run("import_corpus", CORPUS, "--train", train, "--test", test)
    project.run("import_run", CORPUS, run, "--name", IMPORTED)


def _judge_half(project: Project, study: str) -> None:
    """Simulated annotators find nine in ten true, and dispute one in five."""
    items = [item["item"] for item in project.items(study)]
    truth = {item: int(item) % 10 > 0 for item in items[: len(items) // 2]}
    disputed = set(items[::5])
    project.answer(study, ANNOTATORS[0], truth)
    project.answer(study, ANNOTATORS[1], {i: true != (i in disputed) for i, true in truth.items()})


def _score_test_file(project: Project) -> None:
    client = client_of(RESEARCHER)
    [run] = client.get("/api/runs/", {"name": TRAINED}).json()["results"]
    with (project.folder / "generated" / "test.txt").open("rb") as file:
        job = client.post(f"/api/runs/{run['id']}/predict/file/", {"file": file}).json()
    with project.start("worker", "--queue=default") as worker:
        try:
            while job["state"] in ("queued", "running"):
                time.sleep(1)
                job = client.get(f"/api/jobs/{job['id']}/").json()
        finally:
            worker.terminate()
    if job["state"] != "done":
        raise SystemExit(f"Scoring failed: {job}")
