import os
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.utils import timezone

from modeling.config import RunConfig
from modeling.experiments import files
from modeling.experiments.models import Corpus, Job, Run, StorageMark
from modeling.experiments.runs import create_training
from modeling.experiments.storage_mark import leave_mark
from tests.keeping.contents import all_files


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def age(top, days=2):
    for path in top, *top.rglob("*"):
        os.utime(path, (days_ago(days).timestamp(),) * 2)


def orphan(kind):
    with files.new_folder(kind) as key:
        (files.local_path(key) / "half.npy").write_text("Left by a crash.")
    return key


def test_only_old_leftovers_go(run, corpus, command, storage, home):
    config = RunConfig.build("att", None, 0, {})
    queued, failed, done = (create_training(corpus, name, config) for name in "abc")
    Job.objects.filter(pk=failed.pk).update(state="failed")
    Job.objects.filter(pk=done.pk).update(state="done")
    unused = sorted([orphan("corpora"), orphan("runs"), orphan("uploads"), done.scratch])
    partial = [home / ".a.partial", storage / corpus.folder / ".b.partial"]
    (storage / "runs/tmp1/copy").mkdir(parents=True)
    (storage / "runs/notes").mkdir()
    for path in *partial, storage / "runs/notes/mine.txt", home / "secret_key":
        path.write_text("Old.")
    age(storage)
    age(home)
    recent = orphan("runs")
    (storage / queued.scratch / ".c.partial").write_text("Being written.")
    for key, days in ("expired", 1), ("current", -1):
        Session.objects.create(pk=key, expire_date=days_ago(days))
    before = all_files(storage)

    planned = command("clean_up", "--dry-run")
    assert (all_files(storage), Session.objects.count()) == (before, 2)
    assert command("clean_up") == planned | {"dry_run": False}
    assert (planned["folders"], planned["spared"]) == (unused, [recent])
    assert planned["partial_files"] == sorted(map(str, [*partial, storage / "runs/tmp1"]))
    assert set(all_files(storage)) == {
        name for name in before if not name.startswith(tuple(unused)) and ".b." not in name
    }
    assert files.stored_folders().keys() >= {queued.scratch, failed.scratch, run.folder}
    assert [path.name for path in home.glob("*") if "lock" not in path.name] == ["secret_key"]
    assert Session.objects.get().pk == "current"


@pytest.mark.parametrize("forgotten", [[Run], [Run, Corpus]], ids=["another", "empty"])
def test_the_wrong_database_removes_nothing(run, command, storage, forgotten):
    for model in forgotten:
        model.objects.all().delete()  # Their files stay, since this test never commits.
    orphan("checkpoints")
    age(storage)
    before = all_files(storage)
    with pytest.raises(CommandError, match="does not know"):
        command("clean_up")
    assert all_files(storage) == before
    assert run.folder in command("clean_up", "--force")["folders"]
    assert not (storage / run.folder).exists()


def test_a_database_that_was_left_behind_spares_its_successors_folders(corpus, command, storage):
    Corpus.objects.update(created_at=days_ago(30))
    successors = orphan("checkpoints")
    age(storage)
    assert command("clean_up")["spared"] == [successors]
    assert (storage / successors).exists()


def test_a_storage_that_another_site_has_marked_is_left_alone(command):
    leave_mark()
    StorageMark.objects.all().delete()
    with pytest.raises(CommandError, match="does not bear the mark"):
        command("clean_up")
