"""The product as users run it: real processes on a data folder and a database of their own."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import pytest
from playwright.sync_api import expect, sync_playwright

MANAGE = [sys.executable, str(Path(__file__).resolve().parents[2] / "manage.py")]
if installed := os.environ.get("DSRE_TEST_COMMAND"):
    MANAGE = [installed]
HOME = "my #1 data? 100%41"  # Nothing in it may be read as part of a URL.


class Project:
    def __init__(self, home, database_url):
        self.home = home
        self.environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "dsre_app.settings",
            "DSRE_HOME": str(home),
            "DATABASE_URL": database_url,
        }

    def attempt(self, *arguments):
        line = [*MANAGE, *map(str, arguments)]
        return subprocess.run(
            line, env=self.environment, capture_output=True, text=True, check=False
        )

    def run(self, *arguments):
        result = self.attempt(*arguments, "--json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    @contextmanager
    def running(self, *arguments, **options):
        line = [*MANAGE, *map(str, arguments), "--json"]
        options |= {"env": self.environment, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(line, **options) as it:
            try:
                yield it
            finally:
                it.send_signal(signal.SIGKILL)

    @contextmanager
    def serving(self, *arguments):
        """What the command announces once it is ready."""
        with self.running(*arguments, "--port", 0) as server:
            yield json.loads(server.stdout.readline())


@contextmanager
def new_project(folder, like=None):
    """Its database is empty, or a copy of that of the project `like`."""
    server, home = os.environ["DATABASE_URL"], folder / HOME
    if not server:
        if like:
            shutil.copytree(like.home, home)
        yield Project(home, "")
        return
    name = f"dsre_test_{uuid4().hex}"
    template = urlsplit(like.environment["DATABASE_URL"]).path[1:] if like else "DEFAULT"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        yield Project(home, urlsplit(server)._replace(path=f"/{name}").geturl())
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def _migrated(tmp_path_factory):
    """Copying it takes a fraction of the time that migrating does."""
    with new_project(tmp_path_factory.mktemp("migrated")) as migrated:
        migrated.run("clean_up")
        yield migrated


@pytest.fixture
def project(tmp_path, _migrated):
    with new_project(tmp_path, like=_migrated) as copy:
        yield copy


@pytest.fixture
def empty_project(tmp_path):
    with new_project(tmp_path) as empty:
        yield empty


@pytest.fixture
def sign_in():
    """Opens a page in a browser profile of its own. A script error, a breach of the content
    security policy or a missing static file fails the test.
    """
    errors = []
    with ExitStack() as stack:
        chromium = stack.enter_context(sync_playwright()).chromium
        browser = stack.enter_context(chromium.launch(executable_path=shutil.which("chromium")))
        expect.set_options(timeout=30_000)

        def page_of(address, name, password, **device):
            page = browser.new_context(base_url=address, **device).new_page()
            page.on("pageerror", lambda error: errors.append(error))
            page.on("console", lambda line: "Security Policy" in line.text and errors.append(line))
            page.on(
                "response",
                lambda it: "/static/" in it.url and it.status >= 400 and errors.append(it),
            )
            page.goto("/")
            page.get_by_label("Name").fill(name)
            page.get_by_label("Password").fill(password)
            page.get_by_role("button", name="Sign in").click()
            expect(page.get_by_role("heading", name="Studies")).to_be_visible()
            return page

        yield page_of
    assert errors == []
