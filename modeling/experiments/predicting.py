"""Scoring new sentences with a run's model, in a job."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta

from django.utils import timezone

from modeling.columns import parse_choice
from modeling.errors import InputError
from modeling.experiments import children, files, jobs
from modeling.experiments.models import Job, Queue, Run
from modeling.experiments.uploads import uploaded_paths
from modeling.facts import Cutoff, Facts
from modeling.new_sentences import NewSentence, gather_bags

MAX_SENTENCES = 1_000  # Typed or sent as JSON. A file may have any number.
MOST_SKIPPED_LISTED = 200
KEPT_FOR = timedelta(days=7)

_children = children.Spares("modeling.predictor_process")


def queue_sentences(run: Run, sentences: Sequence[NewSentence], cutoff: Cutoff) -> Job:
    if len(sentences) > MAX_SENTENCES:
        raise InputError(f"Give at most {MAX_SENTENCES:,} sentences, or upload a file.")
    gather_bags(sentences)  # So that a refusal comes at once, and not from the job.
    with files.new_folder("uploads") as folder:
        return _queue(run, {"sentences": sentences, "options": asdict(cutoff)}, folder)


def queue_file(run: Run, upload: files.Upload, cutoff: Cutoff, columns: str = "") -> Job:
    with files.new_folder("uploads") as folder:
        stored = {"sentences": files.save_upload(folder, upload)}
        options = asdict(cutoff) | {"columns": parse_choice(columns)}
        return _queue(run, {"files": stored, "options": options}, folder)


def _queue(run: Run, arguments: dict[str, object], scratch: str) -> Job:
    run.model_path()
    Job.objects.filter(kind=Job.Kind.PREDICT, finished_at__lt=timezone.now() - KEPT_FOR).delete()
    job = Job.objects.create(
        kind=Job.Kind.PREDICT,
        queue=Queue.DEFAULT,
        predictor=run,
        scratch=scratch,
        arguments={"name": run.name, **arguments},
    )
    jobs.send(job)
    return job


def predict(attempt: jobs.Attempt) -> None:
    job = attempt.job
    request = job.arguments | {"model": str(Run.objects.get(uses=job).model_path())}
    if "files" in job.arguments:
        request["file"] = str(uploaded_paths(job)["sentences"])
    attempt.update(stage="Reading the model and the sentences")
    journal = children.Journal(attempt)
    # In the scratch folder, so that what a killed attempt leaves is removed with it.
    output = files.local_path(f"{job.scratch}/attempt-{job.attempt}")
    child = _children.take()
    print(json.dumps(request | {"output": str(output)}), file=child.stdin, flush=True)
    journal.follow(child)
    with files.new_folder("facts") as folder:
        facts = Facts.open(output.replace(files.local_path(folder)))
        attempt.finish(folder=folder, notes=_notes(facts))
    # One try is usually followed by another, whose wait would mostly be for torch to load.
    _children.keep_spare()


def _notes(facts: Facts) -> list[str]:
    skipped = facts.skipped[:MOST_SKIPPED_LISTED]
    return [facts.describe(), *(f"Skipped line {row.line}: {row.reason}." for row in skipped)]
