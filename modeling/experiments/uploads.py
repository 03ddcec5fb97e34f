"""Handing uploaded files to a worker."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from modeling.experiments import files, jobs
from modeling.experiments.models import Job, Queue, Run


def store_uploads(
    kind: Job.Kind,
    uploads: Mapping[str, files.Upload],
    predictor: Run | None = None,
    **arguments: object,
) -> Job:
    """A draft, which no worker takes until it is confirmed."""
    with files.new_folder("uploads") as folder:
        keys = {role: files.save_upload(f"{folder}/{role}", file) for role, file in uploads.items()}
        files.publish(folder)
        return Job.objects.create(
            kind=kind,
            queue=Queue.DEFAULT,
            state=Job.State.DRAFT,
            predictor=predictor,
            scratch=folder,
            arguments={"files": keys, **arguments},
        )


def queue_uploads(kind: Job.Kind, uploads: Mapping[str, files.Upload], **arguments: Any) -> Job:
    job = store_uploads(kind, uploads, **arguments)
    jobs.confirm(job)
    return job


def uploaded_paths(job: Job) -> dict[str, Path]:
    return {role: files.local_path(key) for role, key in job.arguments["files"].items()}
