"""Handing uploaded files to a worker."""

from collections.abc import Mapping
from pathlib import Path

from modeling.experiments import files, jobs
from modeling.experiments.models import Job, Queue


def queue_uploads(kind: Job.Kind, uploads: Mapping[str, files.Upload], **arguments: object) -> Job:
    with files.new_folder("uploads") as folder:
        keys = {role: files.save_upload(f"{folder}/{role}", file) for role, file in uploads.items()}
        job = Job.objects.create(
            kind=kind, queue=Queue.DEFAULT, scratch=folder, arguments={"files": keys, **arguments}
        )
    jobs.send(job)
    return job


def uploaded_paths(job: Job) -> dict[str, Path]:
    return {role: files.local_path(key) for role, key in job.arguments["files"].items()}
