"""The servers of a lab, started for one test so that it may kill them."""

import os
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import psycopg

PATIENCE = 120


def until(condition, what):
    """The condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}."
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


def children_of(process_id):
    tasks = Path(f"/proc/{process_id}/task").glob("*/children")
    return [int(each) for task in tasks for each in task.read_text().split()]


class Server:
    """A process that can be killed and started again."""

    def __init__(self, line, port=None, **options):
        self.line, self.port, self.options = list(map(str, line)), port, options
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.process = subprocess.Popen(self.line, **self.options)
        if self.port:
            until(lambda: listens(self.port) or self.process.poll() is not None, self.line)
            assert self.process.poll() is None

    def kill(self):
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()


def redis_server(folder):
    """It keeps nothing, so a restart loses every message."""
    port = free_port()
    line = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", folder]
    return Server(line, port, stdout=subprocess.DEVNULL)


def s3_server():
    port = free_port()
    line = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", port]
    return Server(line, port, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def s3_environment(port):
    return {
        "DSRE_FILES": "s3://lab/dsre",
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }


def query(project, *statements):
    """The last statement's rows, straight from the project's database."""
    if url := project.environment["DATABASE_URL"]:
        connection = psycopg.connect(url, autocommit=True)
    else:
        connection = sqlite3.connect(project.home / "dsre.sqlite3", timeout=60, autocommit=True)
    with closing(connection):
        for statement in statements:
            cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def record_endings(project):
    """From now on the database itself notes each write that ends a job."""
    ended = "NEW.state IN ('done', 'failed', 'cancelled')"
    note = "INSERT INTO endings VALUES (NEW.id, NEW.state);"
    trigger = "CREATE TRIGGER noting AFTER UPDATE OF state ON experiments_job FOR EACH ROW"
    if project.environment["DATABASE_URL"]:
        body = f"$$ BEGIN {note} RETURN NULL; END $$"
        statements = [
            f"CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS {body}",
            f"{trigger} WHEN ({ended}) EXECUTE FUNCTION note()",
        ]
    else:
        statements = [f"{trigger} WHEN {ended} BEGIN {note} END"]
    query(project, "CREATE TABLE endings (job bigint, state text)", *statements)


def set_database_open(project, is_open):
    """Closing it drops every connection, as a restart of PostgreSQL does."""
    name = project.environment["DATABASE_URL"].rpartition("/")[2]
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as connection:
        connection.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS {is_open}")
        if not is_open:
            everyone = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s"
            connection.execute(everyone, [name])
