"""Building corpora by distant supervision."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import User

from modeling.corpus.alignment import Options, align_corpus
from modeling.experiments import files, jobs
from modeling.experiments.corpora import FILE_ROLES, store_corpus
from modeling.experiments.models import Corpus, Job
from modeling.experiments.uploads import queue_uploads, uploaded_paths

SOURCE_ROLES = {
    "text": "Plain text, or JSON documents or a table with “text”.",
    "kb": "A table of facts, with “head”, “relation” and “tail”, and optionally their ids.",
    "aliases": "Other names: a table with “name” (or “id”) and “alias”. Separate several by |.",
    **{role: FILE_ROLES[role] for role in ("descriptions", "vectors")},
}
REQUIRED_SOURCES = ("text", "kb")


def build_corpus(name: str, **alignment: Any) -> Corpus:
    """Takes the arguments of `align_corpus`. A failure leaves nothing behind."""
    Corpus.check_new_name(name)
    return store_corpus(name, align_corpus(**alignment))


def queue_corpus_build(
    name: str, uploads: Mapping[str, files.Upload], options: Options, user: User
) -> Job:
    Corpus.check_new_name(name)
    arguments = {"name": name, "options": asdict(options), "user_id": user.pk}
    return queue_uploads(Job.Kind.BUILD_CORPUS, uploads, **arguments)


def build_uploaded_corpus(attempt: jobs.Attempt) -> None:
    arguments, paths = attempt.job.arguments, uploaded_paths(attempt.job)
    built = align_corpus(
        text=[paths.pop("text")],
        **paths,
        options=Options(**arguments["options"]),
        on_progress=lambda stage, fraction: attempt.update(stage=stage, fraction=fraction),
    )
    store_corpus(
        arguments["name"],
        built,
        user_id=arguments["user_id"],
        on_stored=lambda corpus: attempt.finish(corpus=corpus),
    )
