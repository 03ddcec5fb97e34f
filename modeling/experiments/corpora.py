"""Importing corpora."""

from collections.abc import Callable, Mapping
from pathlib import Path

from django.contrib.auth.models import User

from modeling.corpus.importing import ImportedCorpus, read_corpus
from modeling.experiments import files, jobs
from modeling.experiments.models import Corpus, Job
from modeling.experiments.uploads import queue_uploads, uploaded_paths

FILE_ROLES = {
    "test": "Sentences whose pairs are ranked and judged.",
    "train": "Distantly labelled sentences. Without them, runs can only be imported.",
    "dev": "For choosing the epoch. By default, a tenth of the training pairs.",
    "unlabeled": "More sentences for the GAN extractor. Their labels are ignored.",
    "descriptions": "JSON lines or a table, with “id” (or “name”) and “description”.",
}


def import_corpus(
    name: str,
    paths: Mapping[str, Path],
    *,
    na: str | None = None,
    synthetic: bool = False,
    user_id: int | None = None,
    on_progress: Callable[[str, float], None] = lambda stage, fraction: None,
    on_stored: Callable[[Corpus], None] = lambda corpus: None,
) -> Corpus:
    """`paths` is keyed by the roles in `FILE_ROLES`. A failure leaves nothing behind."""
    Corpus.check_new_name(name)
    imported = read_corpus(**paths, na=na, on_progress=on_progress)
    return store_corpus(name, imported, synthetic=synthetic, user_id=user_id, on_stored=on_stored)


def store_corpus(
    name: str,
    imported: ImportedCorpus,
    *,
    synthetic: bool = False,
    user_id: int | None = None,
    on_stored: Callable[[Corpus], None] = lambda corpus: None,
) -> Corpus:
    with files.new_folder("corpora") as folder:
        imported.corpus.save(files.local_path(folder))
        with Corpus.taking_name(name):
            corpus = Corpus.objects.create(
                name=name,
                folder=folder,
                summary=imported.summary,
                synthetic=synthetic,
                created_by_id=user_id,
            )
            on_stored(corpus)
    return corpus


def queue_corpus_import(
    name: str, uploads: Mapping[str, files.Upload], *, na: str | None, user: User
) -> Job:
    Corpus.check_new_name(name)
    return queue_uploads(Job.Kind.IMPORT_CORPUS, uploads, name=name, na=na, user_id=user.pk)


def import_uploaded_corpus(attempt: jobs.Attempt) -> None:
    arguments = attempt.job.arguments
    import_corpus(
        arguments["name"],
        uploaded_paths(attempt.job),
        na=arguments["na"],
        user_id=arguments["user_id"],
        on_progress=lambda stage, fraction: attempt.update(stage=stage, fraction=fraction),
        on_stored=lambda corpus: attempt.finish(corpus=corpus),
    )
