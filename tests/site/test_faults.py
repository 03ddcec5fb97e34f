"""Real processes are killed while a run trains and annotators judge. `make fault-test` runs it."""

import json
import os
import re
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.client import HTTPException
from urllib.error import HTTPError

import pytest
import requests
from celery import Celery

from benchmarks.crowd import Api
from benchmarks.visitor import Visitor
from modeling.experiments.broker import TASK_NAME
from tests.samples import births, write_files
from tests.site import lab
from tests.site.batch import run_together
from tests.site.conftest import MANAGE, Project
from tests.site.lab import Server, query, until

pytestmark = pytest.mark.faults

EPOCHS, ITEMS = 24, 400
TRAIN = "train", "c", "--method=pu", "--encoder=cnn", f"--set=epochs={EPOCHS}", "--set=filters=32"


class Scene:
    """A project with a study under way, and a run that was trained with nothing in its way."""

    def __init__(self, project, folder):
        self.project, self.folder, self.port = project, folder, lab.free_port()
        self.address = f"http://127.0.0.1:{self.port}/"
        project.environment["DSRE_WORKER_TIMEOUT"] = "6"
        self.paths = write_files(folder, train=births(range(1000, 1100)), test=births(range(ITEMS)))
        *_, first, second, _, lead, _ = run_together(
            project,
            ("import_corpus", "c", *(f"--{role}={path}" for role, path in self.paths.items())),
            (*TRAIN, "--name=unbroken"),
            *(("add_user", name, "--role=annotator") for name in "ab"),
            ("add_user", "lead", "--role=researcher"),
            ("api_token", "lead"),
            ("create_study", "s", "--runs=unbroken", "--annotators", *"ab", "--top", ITEMS),
        )
        self.accounts, self.token = (first, second), lead["token"]
        lab.record_endings(project)
        self.acknowledged = []

    def host(self, name, *arguments, port=None, own_home=True):
        """A command with a working folder of its own, and a data folder of its own if asked."""
        (self.folder / name).mkdir()
        home = {"DSRE_HOME": str(self.folder / name / "home")} if own_home else {}
        options = {"env": self.project.environment | home, "cwd": self.folder / name}
        return Server([*MANAGE, *arguments], port, **options)

    def job(self, number):
        fields = "state", "attempt", "worker", "log"
        sql = f"SELECT {', '.join(fields)} FROM experiments_job WHERE id = {number}"
        return dict(zip(fields, query(self.project, sql)[0], strict=True))

    def hold_training(self, number, attempt):
        """Once that attempt has finished an epoch. Returns its worker's process, and its own."""

        def has_trained():
            job = self.job(number)
            return "Epoch" in job["log"].partition(f"Attempt {attempt} ")[2] and job

        worker = int(until(has_trained, f"attempt {attempt}")["worker"].rpartition(":")[2])
        [child] = lab.children_of(worker)
        os.kill(child, signal.SIGSTOP)
        return worker, child

    def upload_corpus(self, name):
        """Through the site, so that the file must reach a worker. Returns the job's number."""
        api, files = Api(self.address, self.token), {"test": self.paths["test"].read_bytes()}
        return api("POST", "corpora/import/", data={"name": name}, files=files)["id"]

    def repeat_message(self, number, broker):
        with Celery(broker=broker, set_as_current=False, fixups=[]) as app:
            for queue in "training", "default":
                app.send_task(TASK_NAME, args=[number], queue=queue)

    def health(self):
        return requests.get(f"{self.address}health/").json()

    @contextmanager
    def judging(self):
        stop = threading.Event()
        visitors = [Visitor(self.address).sign_in(a["user"], a["password"]) for a in self.accounts]
        with ThreadPoolExecutor() as pool:
            working = [
                pool.submit(self._judge, *each, stop) for each in zip(visitors, "ab", strict=True)
            ]
            try:
                yield
                before = len(self.acknowledged)
                until(lambda: len(self.acknowledged) > before, "judging to go on")
            finally:
                stop.set()
            for each in working:
                each.result()

    def _judge(self, visitor, name, stop):
        """As a person would: an answer that fails is given again, until it is acknowledged."""
        visitor.open("studies/1/desk/")
        while not stop.wait(0.5):
            path, item = re.search(r'hx-post="/(.*?(\d+)/)"', visitor.page).groups()
            verdict = "yes" if int(item) % 2 else "no"
            try:
                visitor.submit(path, verdict=verdict)
            except HTTPError as error:
                assert error.code == 503  # noqa: PT017
            except HTTPException, OSError:
                pass
            else:
                self.acknowledged.append((int(item), name, verdict))

    def await_jobs(self, *numbers):
        until(lambda: all(self.job(n)["state"] == "done" for n in numbers), f"the jobs {numbers}")

    def check_outcome(self, training, *others):
        numbers = sorted([training, *others])
        assert query(self.project, "SELECT * FROM endings ORDER BY job") == [
            (number, "done") for number in numbers
        ]
        log = self.job(training)["log"]
        assert log.count("Resuming after epoch") == self.job(training)["attempt"] - 1

        run_together(
            self.project,
            *(
                ("export_run", n, "--output", self.folder / f"{n}.csv")
                for n in ("unbroken", "broken")
            ),
            ("export_judgements", "s", "--output", self.folder / "all.jsonl"),
        )
        assert (self.folder / "broken.csv").read_text() == (
            self.folder / "unbroken.csv"
        ).read_text()

        said = map(json.loads, (self.folder / "all.jsonl").read_text().splitlines())
        assert sorted((e["item"], e["user"], e["verdict"]) for e in said) == sorted(
            self.acknowledged
        )


def kill_worker(worker, child):
    os.kill(worker, signal.SIGKILL)
    os.kill(child, signal.SIGCONT)  # To find its parent gone.


def test_the_embedded_set_up(tmp_path):
    project = Project(tmp_path / "home", "")
    project.environment["CELERY_BROKER_URL"] = ""
    scene = Scene(project, tmp_path)
    site = scene.host("site", "serve", "--port", scene.port, port=scene.port, own_home=False)
    broker = project.home / "broker.sqlite3"

    with site, scene.judging():
        training = project.run(*TRAIN, "--name=broken", "--queue")["job"]
        os.kill(scene.hold_training(training, 1)[1], signal.SIGKILL)
        kill_worker(*scene.hold_training(training, 2))
        _, child = scene.hold_training(training, 3)

        site.kill()  # Its workers go with it.
        os.kill(child, signal.SIGCONT)
        waiting = project.run("train", "c", "--method=multir", "--name=waiting", "--queue")["job"]
        broker.unlink()
        site.start()
        importing = scene.upload_corpus("uploaded")
        _, child = scene.hold_training(training, 4)
        for number in training, importing:
            scene.repeat_message(number, f"sqla+sqlite:///{broker}")
        os.kill(child, signal.SIGCONT)
        scene.await_jobs(training, waiting, importing)

    scene.check_outcome(training, waiting, importing)
    assert scene.job(training)["attempt"] == 4


@pytest.mark.parametrize("storage", ["mount", "bucket"])
def test_a_lab_of_several_hosts(project, tmp_path, storage):
    if not project.environment["DATABASE_URL"]:
        pytest.skip("needs PostgreSQL: set DSRE_TEST_DATABASE_URL")
    with ExitStack() as servers:
        redis = servers.enter_context(lab.redis_server(tmp_path))
        broker = f"redis://127.0.0.1:{redis.port}/0"
        project.environment |= {"CELERY_BROKER_URL": broker, "DSRE_FILES": str(tmp_path / "mount")}
        if storage == "bucket":
            s3 = servers.enter_context(lab.s3_server())
            requests.put(f"http://127.0.0.1:{s3.port}/lab").raise_for_status()
            project.environment |= lab.s3_environment(s3.port)
        scene = Scene(project, tmp_path)
        site = scene.host("site", "serve", "--no-worker", "--port", scene.port, port=scene.port)
        workers = [scene.host(name, "worker") for name in ("first", "second")]
        for each in site, *workers:
            servers.enter_context(each)
        until(lambda: len(query(project, "SELECT * FROM experiments_worker")) == 4, "the workers")

        with scene.judging():
            training = project.run(*TRAIN, "--name=broken", "--queue")["job"]
            os.kill(scene.hold_training(training, 1)[1], signal.SIGKILL)
            killed, child = scene.hold_training(training, 2)
            scene.repeat_message(training, broker)
            site.kill()
            site.start()

            redis.kill()
            importing = scene.upload_corpus("uploaded")
            assert (scene.health()["status"], scene.job(importing)["state"]) == (
                "degraded",
                "queued",
            )
            redis.start()
            scene.await_jobs(importing)
            scene.repeat_message(importing, broker)

            kill_worker(killed, child)
            survivor, child = scene.hold_training(training, 3)
            assert survivor != killed

            lab.set_database_open(project, False)
            os.kill(child, signal.SIGCONT)
            time.sleep(1.5)  # Epochs end, and answers fail, with nowhere to store them.
            assert scene.health()["status"] == "down"
            lab.set_database_open(project, True)
            scene.await_jobs(training)

        scene.check_outcome(training, importing)
        assert scene.health()["status"] == "ok"


def test_a_stopped_worker_hands_its_job_back_at_once(project, tmp_path):
    paths = write_files(tmp_path, train=births(range(100, 140)), test=births(range(12)))
    project.run("import_corpus", "c", "--train", paths["train"], "--test", paths["test"])
    project.run("train", "c", "--method=att", "--name=r", "--set=epochs=1000", "--queue")
    row = "SELECT state, crashes FROM experiments_job"

    with project.running("worker") as worker:
        until(lambda: query(project, row) == [("running", 0)], "the job to start")
        worker.terminate()
        assert worker.wait(lab.PATIENCE) == 0

    assert query(project, row) == [("queued", 0)]
