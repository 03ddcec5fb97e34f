from datetime import timedelta
from unittest.mock import patch

import pytest
from django.core.management import CommandError

from dsre_app.keeping import cleaning
from modeling.experiments import files
from tests.experiments.test_bucket import bucket, move_to  # noqa: F401
from tests.keeping.contents import all_files


def test_a_project_moves_into_a_bucket_and_is_kept_from_any_host(
    transactional_db, run, command, storage, tmp_path, request, monkeypatch
):
    before, path = all_files(storage), tmp_path / "project.dsre"
    command("backup", path)
    stored, move = (request.getfixturevalue(name) for name in ("bucket", "move_to"))
    move("first")
    command("restore", path, "--replace")
    assert {each.key for each in stored.objects.all()} == {f"dsre/{name}" for name in before}
    move("second")
    assert command("backup", path)["folders"] == 2
    assert all_files(tmp_path / "second") == before

    monkeypatch.setattr(cleaning, "WORK_IN_PROGRESS", timedelta(0))
    with patch.object(files, "discard"):  # As if the bucket had been away.
        run.delete()
    with pytest.raises(CommandError, match="does not know"):
        command("clean_up")
    assert command("clean_up", "--force")["folders"] == [run.folder]
    assert not files.is_stored(run.folder)
