"""Label Studio as its own command starts it, on loopback and with its reporting switched off."""

import json
import os
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import Request

import psycopg

from benchmarks.judging_speed.tool import Fact
from benchmarks.visitor import Visitor

_LAYOUT = """<View>
<Header value="$head"/><Header value="$relation"/><Header value="$tail"/>
<Text name="sentence" value="$sentence"/>
<Choices name="answer" toName="sentence">
<Choice value="yes" hotkey="y"/><Choice value="no"/></Choices>
</View>"""
_YES = {"type": "choices", "from_name": "answer", "to_name": "sentence"} | {
    "value": {"choices": ["yes"]}
}
# Its API would take hours over this, so the annotators' first answers are copied.
_COPY_ANSWERS = """
    INSERT INTO task_completion
    SELECT copy.* FROM task,
        (SELECT DISTINCT ON (completed_by_id) * FROM task_completion) AS answer,
        jsonb_populate_record(NULL::task_completion, to_jsonb(answer) || jsonb_build_object(
            'id', nextval(pg_get_serial_sequence('task_completion', 'id')),
            'task_id', task.id, 'unique_id', gen_random_uuid())) AS copy
    WHERE task.id <= %(last)s AND (task.id, answer.completed_by_id) NOT IN (
        SELECT task_id, completed_by_id FROM task_completion WHERE task_id = task.id)
"""
_MARK_DONE = "UPDATE task SET is_labeled = true, total_annotations = 2 WHERE id <= %(last)s"


class LabelStudio:
    desk, export = "projects/1/data?labeling=1", "api/projects/1/export?exportType=JSON"
    keys = ["y", "Control+Enter"]

    def __init__(self, facts: Sequence[Fact], address: str, database: str) -> None:
        self.size, self.database = len(facts), database
        self.annotators = [Visitor(address), Visitor(address)]
        self.researcher = self.annotators[0]
        for number, annotator in enumerate(self.annotators):
            annotator.open("user/signup/")
            email = f"annotator{number}@example.org"
            annotator.submit("user/signup/", email=email, password="only for this benchmark")
        project = {"title": "facts", "label_config": _LAYOUT, "maximum_annotations": 2}
        _post(self.annotators[0], "api/projects/", project)
        _post(self.annotators[0], "api/projects/1/import", [fact._asdict() for fact in facts])
        self._execute("VACUUM ANALYZE")

    def begin(self, annotator: Visitor) -> None:
        self._next(annotator)

    def cycle(self, annotator: Visitor) -> float:
        address = f"api/tasks/{json.loads(annotator.page)['id']}/annotations/?project=1"
        return _post(annotator, address, {"result": [_YES], "lead_time": 2.5}) + self._next(
            annotator
        )

    def judge_up_to(self, share: float) -> None:
        for statement in _COPY_ANSWERS, _MARK_DONE:
            self._execute(statement, last=int(share * self.size))
        self._execute("DELETE FROM tasks_tasklock")
        self._execute("VACUUM ANALYZE")

    def _next(self, annotator: Visitor) -> float:
        return _post(annotator, "api/dm/actions?id=next_task&project=1", {})

    def _execute(self, statement: str, **values: int) -> None:
        with psycopg.connect(self.database, autocommit=True) as connection:
            connection.execute(statement.encode(), values or None)


@contextmanager
def running(
    command: Path, facts: Sequence[Fact], folder: Path, database: str
) -> Iterator[LabelStudio]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = urlsplit(database)
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "LABEL_STUDIO_BASE_DATA_DIR": str(folder),
        "DJANGO_DB": "default",
        "POSTGRE_HOST": server.hostname or "",
        "POSTGRE_PORT": str(server.port or 5432),
        "POSTGRE_USER": server.username or "",
        "POSTGRE_PASSWORD": server.password or "",
        "POSTGRE_NAME": server.path[1:],
        "LOG_LEVEL": "WARNING",
        "FEATURE_FLAGS_OFFLINE": "true",
        **dict.fromkeys(("DEBUG", "COLLECT_ANALYTICS", "LATEST_VERSION_CHECK"), "false"),
        **dict.fromkeys(("SENTRY_DSN", "FRONTEND_SENTRY_DSN"), ""),
    }
    line = [
        str(command),
        "start",
        "--no-browser",
        "--internal-host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(line, env=environment, stdout=quiet, stderr=quiet) as process:
        try:
            address = f"http://127.0.0.1:{port}/"
            _wait_for(address, process)
            yield LabelStudio(facts, address, database)
        finally:
            process.kill()


def _wait_for(address: str, process: subprocess.Popen[bytes]) -> None:
    while process.poll() is None:
        with suppress(OSError):
            Visitor(address).open("user/login/")
            return
        time.sleep(0.5)
    raise SystemExit("Label Studio did not start.")


def _post(annotator: Visitor, path: str, content: Any) -> float:
    [token] = (cookie.value or "" for cookie in annotator.cookies if cookie.name == "csrftoken")
    headers = {"Content-Type": "application/json", "X-CSRFToken": token}
    return annotator.send(Request(annotator.address + path, json.dumps(content).encode(), headers))
