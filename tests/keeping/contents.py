"""All that a project holds, read without the code that backs it up."""

from django.apps import apps


def all_rows():
    models = apps.get_models(include_auto_created=True)
    return {m._meta.label: list(m._base_manager.order_by("pk").values()) for m in models}


def all_files(storage):
    paths = filter(lambda path: path.is_file(), storage.glob("*/*/**"))
    return {path.relative_to(storage).as_posix(): path.read_bytes() for path in paths}
