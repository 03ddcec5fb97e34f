"""Building the demo. Each step is skipped if its result is there, so a second run loses nothing."""

import json
import time
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from annotation.judging.design import Design
from annotation.judging.models import Study
from annotation.judging.studies import create_study
from dsre_app.accounts import add_user
from dsre_app.demo.prefill import prefill
from dsre_app.demo.sample import write_sample
from modeling.atomic import write_atomically
from modeling.config import RunConfig
from modeling.errors import InputError
from modeling.experiments.corpora import import_corpus
from modeling.experiments.models import Corpus, Job, Run
from modeling.experiments.runs import queue_training
from modeling.textfiles import read_lines

RESEARCHER = "demo-researcher"
ANNOTATORS = ("demo-annotator-1", "demo-annotator-2")
_METHODS = ("pu", "gan")
_TOP_FACTS, _TOP_SELECTED = 400, 200  # The facts reach past the true ones, so both answers occur.
_SIGN_INS_VERSION = 1
_POLL_SECONDS = 0.5
_SECONDS_WITHOUT_WORKER = 60


def demo_corpus(train: Path | None, test: Path | None) -> Corpus:
    if train and test:
        digest = sha256()
        for path in train, test:
            for line in read_lines(path):
                digest.update(line.encode())
        name = f"demo-{digest.hexdigest()[:6]}"
        paths = {"train": train, "test": test}
        return Corpus.objects.filter(name=name).first() or import_corpus(name, paths)
    if corpus := Corpus.objects.filter(name="demo", synthetic=True).first():
        return corpus
    with TemporaryDirectory() as folder:
        return import_corpus("demo", write_sample(Path(folder)), synthetic=True)


def demo_sign_ins() -> dict[str, str]:
    """Each demo account's password. They are kept, privately, to be printed again."""
    path = settings.HOME / "demo-passwords.json"
    kept = json.loads(path.read_bytes()) if path.exists() else {}
    if kept.setdefault("format_version", _SIGN_INS_VERSION) > _SIGN_INS_VERSION:
        raise InputError(f"{path.name} was saved by a newer DSRE. Upgrade to open it.")
    shown = {}
    for name in (*ANNOTATORS, RESEARCHER):
        user = User.objects.filter(username=name).first()
        if user is None:
            _, kept[name] = add_user(name, "researcher" if name == RESEARCHER else "annotator")
            write_atomically(path, json.dumps(kept).encode(), private=True)
        # It may have been changed, or have come with a backup.
        known = user is None or user.check_password(kept.get(name, ""))
        shown[name] = kept[name] if known else "(not known here)"
    return shown


def build_demo(corpus: Corpus, say: Callable[[str], None]) -> list[str]:
    """Trains through the workers and opens both kinds of study. Returns the studies' names."""
    runs = {method: _trained(corpus, method, say) for method in _METHODS}
    researcher = User.objects.get(username=RESEARCHER)
    annotators = [User.objects.get(username=name) for name in ANNOTATORS]
    studies = {
        f"{corpus}-facts": (list(runs.values()), Design(top=_TOP_FACTS)),
        f"{corpus}-selector": ([runs["pu"]], Design(Study.Kind.SELECTOR, top=_TOP_SELECTED)),
    }
    for name, (its_runs, design) in studies.items():
        if not Study.objects.filter(name=name).exists():
            with transaction.atomic():
                study = create_study(name, its_runs, annotators, design, user=researcher)
                if corpus.synthetic:
                    prefill(study, researcher)
    return list(studies)


def _trained(corpus: Corpus, method: str, say: Callable[[str], None]) -> Run:
    name = f"{corpus}-{method}"
    kept = Job.objects.filter(run__in=corpus.runs.filter(name=name).exclude(Run.spent()))
    job = kept.first() or queue_training(corpus, name, RunConfig.build(method, None, 0, {}))
    if job.active:
        say(f"Training {name} on a worker…")
    give_up = time.monotonic() + _SECONDS_WITHOUT_WORKER
    while job.active:
        if job.lacks_worker and time.monotonic() > give_up:
            raise InputError("The embedded worker is not running. Its errors are above.")
        time.sleep(_POLL_SECONDS)
        job.refresh_from_db()
    if job.state != Job.State.DONE:
        raise InputError(f"Training {name}: {job.error or job.state}")
    return Run.named(name)
