"""Saves a small project as this version stores it: python -m tests.keeping.save_project NAME

Its text is generated and its answers are simulated. Later versions must go on opening it, so a
saved project is never made again: add one under a new name.
"""

import argparse
import json
import os
import random
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # For their scratch data folder.
os.environ.pop("DSRE_TEST_DATABASE_URL", None)
django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.core.files.uploadedfile import SimpleUploadedFile  # noqa: E402

from annotation.judging.answers import record_answers  # noqa: E402
from annotation.judging.ledger import Submission  # noqa: E402
from annotation.judging.models import Study, Task  # noqa: E402
from annotation.judging.resolution import decide, discuss  # noqa: E402
from dsre_app.demo.sample import states, write_sample  # noqa: E402
from dsre_app.setting_up import set_up_project  # noqa: E402
from modeling.experiments.corpora import import_corpus  # noqa: E402
from modeling.experiments.models import Job, Run  # noqa: E402
from modeling.experiments.predicting import queue_file  # noqa: E402
from modeling.experiments.runner import run_job  # noqa: E402
from modeling.facts import Cutoff  # noqa: E402
from tests.keeping.saved import SAVED, SENTENCES, STUDIES, dsre, findings  # noqa: E402

TINY = [
    f"--set={setting}"
    for setting in (
        "epochs=4",
        "word_size=8",
        "position_size=2",
        "filters=12",
        "learning_rate=0.01",
    )
]
ANNOTATORS = ("simulated-1", "simulated-2")


def build(scratch):
    set_up_project()
    lead = User.objects.create_superuser("simulated-lead")  # None has a password.
    for name in ANNOTATORS:
        User.objects.create_user(name)
    paths = write_sample(scratch, pairs={"train": 200, "test": 60})
    import_corpus("generated", paths, synthetic=True)
    dsre("train", "generated", "--method", "pu", "--name", "pu", *TINY)
    both = "--config", "one", "--config", "att"
    dsre("experiment", "generated", "--name", "experiment", *both, "--seeds", 1, *TINY)
    other = Run.objects.get(method="att").name
    dsre("export_run", other, "--output", scratch / "run.tsv", "--top", 40)
    dsre("import_run", "generated", scratch / "run.tsv", "--name", "imported")

    for kind in STUDIES:
        runs = ["pu", "imported"] if kind == "facts" else ["pu"]
        design = "--kind", kind, "--top", 20, "--runs", *runs
        dsre("create_study", kind, *design, "--annotators", *ANNOTATORS)
        simulate(Study.named(kind), lead, leave_work=kind == "facts")
    dsre("change_study", "selector", "--close")
    dsre("train", "generated", "--method", "att", "--name", "corrected", "--verdicts", *TINY)
    upload = SimpleUploadedFile("new.jsonl", "\n".join(map(json.dumps, SENTENCES)).encode())
    run_job(queue_file(Run.named("pu"), upload, Cutoff()).pk)
    Job.objects.update(worker="", log="")  # They name this host.


def simulate(study, lead, leave_work):
    """With some slips, which become disputes."""
    chance, tasks = random.Random(0), list(study.tasks.filter(state="open").order_by("position"))
    truth = {t.pk: any(states(s, t.item.relation) for s in t.item.sentences) for t in tasks}

    def said(task, wrong=False, **details):
        verdict = "yes" if truth[task.pk] != wrong else "no"
        return Submission(task.pk, verdict, simulated=True, **details)

    first, second = study.members.order_by("pk")
    record_answers(first, [said(task) for task in tasks])
    answered = tasks[:-1] if leave_work else tasks
    record_answers(second, [said(task, chance.random() < 0.3) for task in answered])
    talked, *others = study.tasks.filter(state=Task.State.DISPUTED).order_by("position")
    discuss(study, second.user, said(talked, note="Simulated: “I misread it.”", token=uuid4()))
    decide(study, lead, [said(task) for task in (others[1:] if leave_work else others)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="the version, such as 0.2.0")
    name = parser.parse_args().name
    if (SAVED / f"{name}.dsre").exists():
        parser.error("there already is a saved project of that name")
    with TemporaryDirectory() as scratch:
        build(Path(scratch))
        expected = findings(Path(scratch))
        dsre("backup", SAVED / f"{name}.dsre")
    (SAVED / f"{name}.json").write_text(f"{json.dumps(expected)}\n")
