import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.request import urlopen

import pytest
from django.contrib.auth import authenticate
from django.core.management import CommandError
from django.http import HttpRequest

from modeling.experiments.models import Corpus, Run
from tests.samples import births, row, write_files, write_lines


def test_a_corpus_is_trained_on_exported_and_imported_again(project, tmp_path):
    paths = write_files(tmp_path, train=births(range(100, 140)), test=births(range(12)))
    counts = project.run("import_corpus", "c", "--train", paths["train"], "--test", paths["test"])
    assert [counts["train"][key] for key in ("sentences", "pairs", "facts")] == [80, 40, 20]
    assert counts["skipped"] == 0

    trained = project.run("train", "c", "--method", "att", "--name", "r", "--set", "epochs=1")
    assert trained["run"] == "r"
    assert trained["held_out"]["p_at"]["100"] == 0.5
    project.run("export_run", "r", "--output", tmp_path / "r.tsv")
    assert (tmp_path / "r.tsv").read_text().startswith("head\ttail\trelation\tscore\trank\n")
    imported = project.run("import_run", "c", tmp_path / "r.tsv", "--name", "again")
    assert imported["held_out"] == trained["held_out"]


def test_a_closed_terminal_cancels_a_foreground_run(project, tmp_path):
    paths = write_files(tmp_path, train=births(range(100, 140)), test=births(range(12)))
    project.run("import_corpus", "c", "--train", paths["train"], "--test", paths["test"])
    train = "train", "c", "--method", "att", "--name", "r"
    with project.running(*train, "--set", "epochs=1000", stderr=subprocess.PIPE) as training:
        assert "Attempt 1" in training.stderr.readline()
        training.send_signal(signal.SIGHUP)
        assert training.wait() == 130
    assert project.run(*train, "--queue")["run"] == "r"


def test_bad_input_ends_with_a_message_and_no_traceback(project, tmp_path):
    result = project.attempt("import_corpus", "c", "--test", write_lines(tmp_path / "x.txt", ["?"]))
    assert (result.returncode, result.stdout) == (1, "")
    assert "x.txt, line 1" in result.stderr
    assert "Traceback" not in result.stderr


def test_commands_started_together_set_up_one_private_project(empty_project):
    project = empty_project
    with ThreadPoolExecutor(3) as pool:
        made = list(
            pool.map(lambda name: project.run("add_user", name, "--role", "annotator"), "abc")
        )
    assert len({account["password"] for account in made}) == 3
    assert list(project.home.parent.iterdir()) == [project.home]
    for path in project.home, project.home / "secret_key":
        assert not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)


def test_serve_is_on_loopback_with_its_own_static_files(project):
    with project.serving("serve", "--no-worker") as site:
        address = site["address"]
        assert address.startswith("http://127.0.0.1:")
        with urlopen(address) as page, urlopen(f"{address}static/plotly/plotly.min.js") as script:
            assert "/sign-in/" in page.url
            assert script.status == 200
        busy = project.attempt("serve", "--port", address.strip("/").rpartition(":")[2])
        assert "Cannot listen" in busy.stderr


def test_the_web_process_imports_no_torch(project):
    code = (
        "import sys, django; django.setup(); import dsre_app.urls, modeling.experiments.tasks;"
        "print('torch' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], env=project.environment)
    assert printed.strip() == b"False"


@pytest.mark.parametrize(("role", "staff"), [("annotator", False), ("researcher", True)])
def test_add_user(command, role, staff):
    made = command("add_user", "someone", "--role", role)
    assert (
        authenticate(HttpRequest(), username="someone", password=made["password"]).is_staff is staff
    )
    with pytest.raises(CommandError, match="already exists"):
        command("add_user", "someone", "--role", role)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train nowhere --method pu --name r", "no corpus named “nowhere”. The newest are: births"),
        ("train births --method magic --name r", "Unknown method"),
        ("train births --method pu --name r --set speed=9", "Unknown setting"),
        ("train births --method pu --name r --set epochs", "whole number"),
        ("import_corpus births --test x", "already is a corpus"),
        ("import_corpus other --test missing.txt", "Cannot read missing.txt"),
        ("report nothing", "no study named"),
        ("serve --port 99999", "A port is"),
        ("worker --device gpu", "The device is"),
    ],
)
def test_refusals_store_nothing(command, corpus, arguments, message):
    with pytest.raises(CommandError, match=message):
        command(*arguments.split())
    assert (Corpus.objects.count(), Run.objects.count()) == (1, 0)


def test_a_corpus_without_training_facts_cannot_train(command, tmp_path):
    command("import_corpus", "c", "--test", write_lines(tmp_path / "t.txt", [row("A", "B", "r")]))
    with pytest.raises(CommandError, match="no training sentences"):
        command("train", "c", "--method", "att", "--name", "r")


def test_an_unfinished_run_enters_no_study(command, corpus, first, second):
    command("train", "births", "--method", "att", "--name", "r", "--queue")
    with pytest.raises(CommandError, match="has not finished"):
        command("create_study", "s", "--runs", "r", "--annotators", "first", "second")


def test_the_migrations_match_the_models(project):
    result = project.attempt("makemigrations", "--check", "--dry-run")
    assert result.returncode == 0, result.stdout
