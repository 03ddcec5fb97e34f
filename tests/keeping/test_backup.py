import errno
import json
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from uuid import uuid4
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.db import connection
from django.db.models import JSONNull

from annotation.judging.models import Judgement
from dsre_app.keeping.archive import Writer
from modeling.config import RunConfig
from modeling.experiments import files, jobs
from modeling.experiments.models import Job, Run
from modeling.experiments.runs import create_training
from modeling.experiments.storage_mark import leave_mark
from tests.acts import answer, both_answer, task_of
from tests.keeping.contents import all_files, all_rows

committing = pytest.mark.django_db(transaction=True)
AWKWARD = 'Tab\t, line\n, \\N, \\., \u2028, "quotes", %s and 𝒳 北京'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "project.dsre"


def meanwhile(monkeypatch, step, act):
    """Has someone else act, on a connection of their own, after the writer's first such step."""
    usual, pending = getattr(Writer, step), [act]

    def elsewhere(act):
        try:
            act()
        finally:
            connection.close()

    def interrupted(*arguments):
        result = usual(*arguments)
        if pending:
            with ThreadPoolExecutor() as pool:
                pool.submit(elsewhere, pending.pop()).result()
        return result

    monkeypatch.setattr(Writer, step, interrupted)


def members_of(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(path, members):
    with ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@committing
def test_every_value_and_file_comes_back(judged, run, first, make_run, command, storage, path):
    answer(judged, first, task_of(judged, 3), "no", note=AWKWARD, token=uuid4())
    Run.objects.update(
        created_at=datetime(2001, 2, 3, 4, 5, 6, 7, UTC),
        seed=2**63 - 1,
        dev_auc=0.1 + 0.2,
        settings={"tiny": 5e-324, "large": 2**70, "whole": 1.0, AWKWARD: [None, {}]},
    )
    make_run("null", [1])
    Run.objects.filter(name="null").update(verdicts=JSONNull())
    deleted = make_run("deleted")
    last_id = deleted.pk
    deleted.delete()
    leave_mark()
    before = all_rows(), all_files(storage), command("report", judged.name)

    assert command("backup", path)["judgements"] == 6
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    both_answer(judged, 4, "yes", "yes")
    shutil.rmtree(storage / run.folder)
    (storage / run.corpus.folder / "corpus.json").write_text("Damaged")
    replaced = command("restore", path, "--replace")["replaced"]

    assert (all_rows(), all_files(storage), command("report", judged.name)) == before
    assert Run.objects.get(verdicts__isnull=False).name == "null"
    saved = json.loads(members_of(path)["backup.json"])["tables"]["experiments.run"]
    assert saved["last_id"] == last_id < make_run("next").pk
    command("restore", replaced, "--replace")
    assert Judgement.objects.count() == 8


@committing
def test_annotators_go_on_and_the_tables_show_one_moment(judged, command, path, monkeypatch):
    before = all_rows()
    meanwhile(monkeypatch, "add_rows", lambda: both_answer(judged, 3, "yes", "yes"))
    assert command("backup", path)["judgements"] == Judgement.objects.count() - 2
    command("restore", path, "--replace")
    assert all_rows() == before


@committing
def test_runs_may_come_and_go_meanwhile(make_run, command, storage, path, monkeypatch):
    doomed = make_run("doomed")
    meanwhile(monkeypatch, "add_file", lambda: (doomed.delete(), make_run("late")))
    command("backup", path)
    before = all_files(storage)
    shutil.rmtree(storage)
    command("restore", path, "--replace")
    assert (Run.objects.get().name, all_files(storage)) == ("late", before)


@committing
def test_jobs_resume_and_everyone_signs_in_again(corpus, first, client_of, command, storage, path):
    running, failed, cancelled = (
        create_training(corpus, name, RunConfig.build("att", None, 0, {})) for name in "abc"
    )
    for job in running, failed, cancelled:
        for name in "checkpoint", ".0.partial", "attempt-1/scores.npy":
            (storage / job.scratch / name).parent.mkdir(exist_ok=True)
            (storage / job.scratch / name).write_text(name)
    Job.objects.filter(pk=failed.pk).update(state="failed")
    jobs.cancel(cancelled.pk)
    attempt = jobs.claim(running.pk)
    client = client_of(first)
    command("backup", path)
    assert Session.objects.get().pk.encode() not in b"".join(members_of(path).values())
    jobs.requeue(attempt.row)
    stale = jobs.claim(running.pk)
    shutil.rmtree(storage / "checkpoints")

    command("restore", path, "--replace")
    kept = {name for name in all_files(storage) if name.startswith("checkpoints")}
    assert kept == {f"{job.scratch}/checkpoint" for job in (running, failed)}
    assert jobs.claim(running.pk).job.crashes == 0
    with pytest.raises(jobs.SupersededError):
        stale.update(stage="Still here")
    assert client.get("/").status_code == 302


def test_a_failed_backup_leaves_the_last_one(run, command, storage, path, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    command("backup", path)
    last = path.read_bytes()
    shutil.rmtree(files.local_path(run.folder))
    with pytest.raises(CommandError, match=f"lacks 1 .* {run.folder}"):
        command("backup", path)
    monkeypatch.setattr(Writer, "add_rows", full)
    with pytest.raises(CommandError, match="No space left"):
        command("backup", path, "--allow-missing")
    assert (path.read_bytes(), list(path.parent.glob(".*"))) == (last, [])
    monkeypatch.undo()
    assert command("backup", path, "--allow-missing")["missing"] == [run.folder]


def test_a_backup_replaces_no_other_kind_of_file(command, path):
    path.write_text("A corpus.")
    for taken in path, path.parent:
        with pytest.raises(CommandError, match="is not a DSRE backup"):
            command("backup", taken)
    assert path.read_text() == "A corpus."


@committing
def test_bad_files_change_nothing(judged, run, make_run, command, storage, path, tmp_path, home):
    spare = make_run("spare")
    command("backup", path)
    whole, members, bad = path.read_bytes(), members_of(path), tmp_path / "bad.dsre"
    manifest = json.loads(members["backup.json"])
    judgements, runs = (f"tables/{t}.jsonl" for t in ("judging.judgement", "experiments.run"))
    spare.delete()  # So that a restore has something to add.
    User.objects.create(username="newcomer")
    before = all_rows(), all_files(storage)

    def refused(cause, *options):
        with pytest.raises(CommandError, match=cause):
            command("restore", bad, *options)
        assert (all_rows(), all_files(storage)) == before

    def described(**fields):
        return {"backup.json": json.dumps(manifest | fields)}

    refused("Cannot read .*No such file")
    bad.write_bytes(whole)
    refused("already has accounts or corpora")
    with ZipFile(path) as archive:
        inside = archive.getinfo(judgements).header_offset + 100
    flipped = whole[:inside] + bytes([whole[inside] ^ 1]) + whole[inside + 1 :]
    for content in b"", b"head,tail\n", whole[: len(whole) // 2], whole[:-30], flipped:
        bad.write_bytes(content)
        refused("is damaged, or is not a DSRE backup", "--replace")
    rewritten(bad, {"model.json": "{}"})
    refused("has no backup.json", "--replace")

    outside = f"{run.folder}/../../../outside"
    for cause, changes in [
        ("does not describe one", {"backup.json": "[]"}),
        ("newer DSRE", described(format_version=2)),
        ("newer DSRE", described(migrations=manifest["migrations"] | {"judging": "9999_later"})),
        ("would land outside", {f"files/{outside}": ""}),
        ("would land outside", described(folders={run.folder: [str(tmp_path / "outside")]})),
        ("not a folder of the storage", described(folders={"..": []})),
        ("it lacks", described(folders={run.folder: ["absent"]})),
        ("not those of its migrations", described(tables={})),
        ("does not have 5 rows", {judgements: ""}),
        ("a row cannot be read", {judgements: "[1]\n"}),
        ("cannot be stored", {runs: members[runs].replace(b"[%d," % run.pk, b"[0,", 1)}),
        ("points outside", {runs: members[runs].replace(run.folder.encode(), b"runs")}),
    ]:
        rewritten(bad, members | changes)
        refused(cause, "--replace")
    assert not (tmp_path / "outside").exists()
    assert not list(home.glob("*.dsre"))
