"""Importing corpora."""

from codecs import BOM_UTF8
from collections.abc import Callable, Mapping
from pathlib import Path

from django.contrib.auth.models import User

from modeling.corpus.importing import ImportedCorpus, read_corpus
from modeling.corpus.progress import OnProgress
from modeling.corpus.skipped import SkippedRow
from modeling.experiments import files, jobs
from modeling.experiments.models import Corpus, Job
from modeling.experiments.uploads import store_uploads, uploaded_paths
from modeling.tables import write_delimited

FILE_ROLES = {
    "test": "Sentences whose pairs are ranked and judged.",
    "train": "Distantly labelled sentences. Without them, runs can only be imported.",
    "dev": "For choosing the epoch. By default, a tenth of the training pairs.",
    "unlabeled": "More sentences for the GAN extractor. Their labels are ignored.",
    "descriptions": "JSON lines or a table, with “id” (or “name”) and “description”.",
    "labels": "A label map, such as rel2id.json. Labels outside it are refused.",
    "vectors": "Pretrained word vectors, in word2vec or GloVe form.",
}
_SKIPPED_ROWS = "skipped.csv"


def import_corpus(
    name: str,
    paths: Mapping[str, Path],
    *,
    na: str | None = None,
    columns: Mapping[str, str] | None = None,
    synthetic: bool = False,
    user_id: int | None = None,
    on_progress: OnProgress = lambda stage, fraction: None,
    on_stored: Callable[[Corpus], None] = lambda corpus: None,
) -> Corpus:
    """`paths` is keyed by the roles in `FILE_ROLES`. A failure leaves nothing behind."""
    Corpus.check_new_name(name)
    imported = read_corpus(**paths, na=na, columns=columns, on_progress=on_progress)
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
        if imported.skipped:
            with files.local_path(f"{folder}/{_SKIPPED_ROWS}").open("wb") as file:
                file.write(BOM_UTF8)  # Without it, Excel does not read the file as UTF-8.
                write_delimited(file, [SkippedRow._fields, *imported.skipped], ",")
        files.publish(folder)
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


def skipped_rows_file(corpus: Corpus) -> Path | None:
    path = files.local_path(f"{corpus.folder}/{_SKIPPED_ROWS}")
    return path if path.exists() else None


def draft_corpus_import(name: str, uploads: Mapping[str, files.Upload], user: User) -> Job:
    """Keeps the files until the import is confirmed, so that they can be previewed."""
    Corpus.check_new_name(name)
    return store_uploads(Job.Kind.IMPORT_CORPUS, uploads, name=name, user_id=user.pk)


def confirm_corpus_import(
    draft: Job, name: str, na: str | None, columns: Mapping[str, str]
) -> None:
    Corpus.check_new_name(name)
    jobs.confirm(draft, name=name, na=na, columns=columns)


def import_uploaded_corpus(attempt: jobs.Attempt) -> None:
    arguments = attempt.job.arguments
    import_corpus(
        arguments["name"],
        uploaded_paths(attempt.job),
        na=arguments["na"],
        columns=arguments.get("columns"),
        user_id=arguments["user_id"],
        on_progress=lambda stage, fraction: attempt.update(stage=stage, fraction=fraction),
        on_stored=lambda corpus: attempt.finish(corpus=corpus),
    )
