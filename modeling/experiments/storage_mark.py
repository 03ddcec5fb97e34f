"""Whether this host's file storage is the one that belongs with the database."""

from uuid import uuid4

from modeling.experiments import files
from modeling.experiments.models import Corpus, StorageMark

_MARKS = "marks"


def leave_mark() -> None:
    """The site does, so that a worker can tell its storage even before anything is imported."""
    mark = StorageMark.objects.first() or StorageMark(folder=f"{_MARKS}/{uuid4()}")
    path = files.local_path(mark.folder)
    path.mkdir(parents=True, exist_ok=True)
    (path / "mark").write_bytes(b"")
    files.publish(mark.folder)
    mark.save()


def holds_the_corpora() -> bool:
    newest = Corpus.objects.order_by("pk").values_list("folder", flat=True).last()
    return newest is None or files.is_stored(newest)


def bears_the_mark() -> bool:
    """Until a site has started on this database, any storage does that no other site has marked."""
    mark = StorageMark.objects.first()
    return files.is_stored(mark.folder) if mark else not files.is_stored(_MARKS)
