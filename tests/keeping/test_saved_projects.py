"""What an earlier version saved opens whole. If this fails, mend the code, not the saved files."""

import json
import os
import subprocess
import sys

import pytest
from django.contrib.auth.models import Permission, User
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from annotation.judging.models import Study
from annotation.reports.report import build_report
from dsre_app.keeping import schema
from modeling.errors import InputError
from modeling.experiments.models import Job, StorageMark, Worker
from modeling.experiments.storage_mark import leave_mark
from tests.acts import work_through
from tests.keeping.contents import all_files, all_rows
from tests.keeping.saved import SAVED, findings

pytestmark = pytest.mark.django_db(transaction=True)
PROJECTS = sorted(SAVED.glob("*.dsre"))
PROSE = ("caveats", "methods")  # A later version may put it better.


def assert_holds(expected, found, place="findings"):
    """Later versions may add keys, and another processor may round a model's sums differently."""
    if isinstance(expected, dict):
        for key in expected.keys() - PROSE:
            assert key in found, place
            assert_holds(expected[key], found[key], f"{place}.{key}")
    elif isinstance(expected, list):
        assert len(found) == len(expected), place
        for number, pair in enumerate(zip(expected, found, strict=True)):
            assert_holds(*pair, f"{place}[{number}]")
    elif isinstance(expected, float):
        assert found == pytest.approx(expected, rel=1e-4 if "predicted" in place else 1e-9), place
    else:
        assert found == expected, place


@pytest.mark.parametrize("project", PROJECTS, ids=lambda path: path.stem)
def test_it_gives_the_same_reports_and_predictions_and_goes_on(project, command, tmp_path):
    worker = Worker.objects.create(name="here", queue="default", seen_at=timezone.now())
    permissions = Permission.objects.count()
    leave_mark()
    command("restore", project)

    assert_holds(json.loads(project.with_suffix(".json").read_bytes()), findings(tmp_path))
    executor = MigrationExecutor(connection)
    assert executor.migration_plan(executor.loader.graph.leaf_nodes()) == []
    assert Permission.objects.count() >= permissions
    assert (Worker.objects.get(), StorageMark.objects.count()) == (worker, 1)
    assert Worker.objects.create(name="new", queue="default", seen_at=timezone.now()).pk > worker.pk
    assert len(Job.objects.get(kind="predict").facts()) == 3
    assert command("clean_up", "--dry-run")["spared"] == []
    study = Study.named("facts")
    assert len(work_through(study, User.objects.get(username="simulated-2"))) == 1
    assert build_report(study)["items"]["open"] == 0


def test_a_failure_while_migrating_on_undoes_everything(judged, command, storage, monkeypatch):
    def fail(*args, **kwargs):
        raise InputError("The last step failed.")

    before = all_rows(), all_files(storage)
    monkeypatch.setattr(schema, "emit_post_migrate_signal", fail)
    with pytest.raises(Exception, match="last step"):
        command("restore", PROJECTS[0], "--replace")
    assert (all_rows(), all_files(storage)) == before


def test_a_project_moves_to_an_empty_installation_on_sqlite(command, tmp_path):
    """With the suite on PostgreSQL, the saved project has then gone both ways."""
    elsewhere = {"DSRE_HOME": str(tmp_path / "elsewhere"), "DATABASE_URL": ""}
    environment = os.environ | elsewhere | {"DJANGO_SETTINGS_MODULE": "dsre_app.settings"}
    command("restore", PROJECTS[-1])
    command("backup", tmp_path / "moved.dsre")
    command("report", "facts", "--output", tmp_path / "here.json")
    for line in (
        ["restore", tmp_path / "moved.dsre"],
        ["report", "facts", "--output", tmp_path / "there.json"],
    ):
        subprocess.run([sys.executable, "-m", "dsre_app", *line], env=environment, check=True)
    assert (tmp_path / "there.json").read_bytes() == (tmp_path / "here.json").read_bytes()
