"""Scoring new sentences with a run's model, in a job."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import timedelta

from django.utils import timezone

from modeling.columns import parse_choice
from modeling.corpus.summary import MOST_SKIPPED_ROWS_LISTED
from modeling.errors import InputError
from modeling.experiments import children, files, jobs
from modeling.experiments.models import Job, Run
from modeling.experiments.uploads import queue_uploads, uploaded_paths
from modeling.facts import Cutoff, Facts
from modeling.new_sentences import NewSentence, gather_bags

MAX_SENTENCES = 1_000  # Typed or sent as JSON. A file may have any number.
KEPT_FOR = timedelta(days=7)

_children = children.Spares("modeling.predictor_process")


def queue_sentences(run: Run, sentences: Sequence[NewSentence], cutoff: Cutoff) -> Job:
    if len(sentences) > MAX_SENTENCES:
        raise InputError(f"Give at most {MAX_SENTENCES:,} sentences, or upload a file.")
    gather_bags(sentences)  # So that a refusal comes at once, and not from the job.
    return _queue(run, {}, sentences=sentences, options=asdict(cutoff))


def queue_file(run: Run, upload: files.Upload, cutoff: Cutoff, columns: str = "") -> Job:
    options = asdict(cutoff) | {"columns": parse_choice(columns)}
    return _queue(run, {"file": upload}, options=options)


def _queue(run: Run, uploads: Mapping[str, files.Upload], **arguments: object) -> Job:
    run.model_path()  # Refuses a run that has none.
    Job.objects.filter(kind=Job.Kind.PREDICT, finished_at__lt=timezone.now() - KEPT_FOR).delete()
    return queue_uploads(Job.Kind.PREDICT, uploads, predictor=run, name=run.name, **arguments)


def predict(attempt: jobs.Attempt) -> None:
    job = attempt.job
    run = Run.objects.get(uses=job)
    paths = uploaded_paths(job) | {
        "model": run.model_path(),
        "output": files.local_path(attempt.output),
    }
    attempt.update(stage="Reading the model and the sentences")
    journal = children.Journal(attempt)
    child = _children.take()
    print(json.dumps(job.arguments | paths, default=str), file=child.stdin, flush=True)
    journal.follow(child)
    with files.new_folder("facts") as folder:
        facts = Facts.open(paths["output"].replace(files.local_path(folder)))
        files.publish(folder)
        attempt.finish(folder=folder, notes=[*_notes(facts), *filter(None, [run.overrides])])
    # One try is usually followed by another, whose wait would mostly be for torch to load.
    _children.keep_spare()


def _notes(facts: Facts) -> list[str]:
    skipped = facts.skipped[:MOST_SKIPPED_ROWS_LISTED]
    return [facts.describe(), *(f"Skipped line {row.line}: {row.reason}." for row in skipped)]
