"""Each command, with its start-up."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from django.core.management import get_commands

from annotation.judging.models import Study
from benchmarks.everything.making import CORPUS, EXPERIMENT, IMPORTED, QUICK, TRAINED
from benchmarks.everything.timing import Timing
from benchmarks.project import ANNOTATORS, RESEARCHER, Project

# They take minutes, or never end.
ELSEWHERE = {
    "build_corpus": "benchmarks.building",
    "import_corpus": "benchmarks.importing",
    "predict": "benchmarks.predicting",
    "serve": "it runs until it is stopped",
    "worker": "it runs until it is stopped",
    "demo": "it has a corpus of its own",
    "resume_run": "benchmarks.training",
}
_WORKBOOK_ROWS = 100_000


class _Ran(NamedTuple):
    command: str
    timing: Timing


def measure(project: Project) -> tuple[list[Timing], list[str]]:
    """The timings, and the commands that have none."""
    ran = [each for part in _PARTS for each in part(project)]
    own = {name for name, app in get_commands().items() if app == "dsre_app"}
    left = sorted(own - {each.command for each in ran})
    reasons = [f"`dsre {name}`: {ELSEWHERE.get(name, 'it needs a line here')}" for name in left]
    return [each.timing for each in ran], reasons


def _last(project: Project, name: str, *details: str) -> _Ran:
    """The command that has just ended. The details set it apart from other uses of it."""
    title = ", ".join(filter(None, [f"`dsre {name}`", *details]))
    return _Ran(name, Timing(title, project.processor_seconds, project.seconds))


def _run(project: Project, name: str, *arguments: object, variant: str = "") -> _Ran:
    project.run(name, *arguments)
    return _last(project, name, variant)


def _export(project: Project, name: str, *arguments: object, to: str, variant: str = "") -> _Ran:
    output = project.folder / f"output.{to}"
    project.run(name, *arguments, "--output", output)
    output.unlink()
    return _last(project, name, variant, f".{to}")


def _runs(project: Project) -> Iterator[_Ran]:
    yield _export(project, "export_corpus", CORPUS, to="jsonl", variant="train")
    cleaned = "--cleaned-by", TRAINED
    yield _export(project, "export_corpus", CORPUS, *cleaned, to="jsonl", variant="cleaned")
    yield _run(project, "import_run", CORPUS, project.folder / "generated/run.tsv", "--name=again")
    yield _export(project, "export_run", TRAINED, to="csv", variant="all")
    top = f"--top={_WORKBOOK_ROWS}"
    yield _export(project, "export_run", IMPORTED, top, to="xlsx", variant=top)
    yield _export(project, "export_model", TRAINED, to="zip")
    yield _run(project, "evaluate_run", TRAINED)
    yield _export(project, "export_facts", TRAINED, "--precision=70", to="csv")
    yield _run(project, "experiment_report", EXPERIMENT)


def _queued(project: Project) -> Iterator[_Ran]:
    """`benchmarks.training` times the training itself."""
    queued = CORPUS, "--name=queued", "--queue", *QUICK
    variant = "--verdicts --queue"
    yield _run(project, "train", *queued, "--method=att", "--verdicts", variant=variant)
    yield _run(project, "experiment", *queued, "--preset=he-figure-5", variant="--queue")
    yield _run(project, "change_experiment", "queued", "--cancel", variant="--cancel")


def _studies(project: Project) -> Iterator[_Ran]:
    for study in Study.objects.all():
        yield _run(project, "report", study, variant=study.name)
    yield _export(project, "export_judgements", "facts", to="csv")
    yield _export(project, "export_verdicts", "facts", to="jsonl")
    yield _run(project, "label_studio_config", "facts")
    for extension in "csv", "xlsx", "json":
        yield _export(project, "export_items", "facts", to=extension)


def _new_studies(project: Project) -> Iterator[_Ran]:
    yield _run(project, "add_user", "third", "--role=annotator")
    yield _run(project, "api_token", RESEARCHER)
    yield _run(project, "reset_link", "third")
    for study in list(Study.objects.all()):
        design = "--kind", study.kind, "--top", study.top, "--runs", *study.runs.all()
        arguments = f"new {study}", *design, "--annotators", *ANNOTATORS
        yield _run(project, "create_study", *arguments, variant=study.kind)
    items = [item["item"] for item in project.items("new facts")]
    for annotator, verdict in zip(ANNOTATORS, (True, False), strict=True):
        project.answer("new facts", annotator, dict.fromkeys(items, verdict))
    yield _last(project, "import_judgements", f"{len(items):,} answers")
    project.resolve("new facts", dict.fromkeys(items, True))
    yield _last(project, "import_resolutions", f"{len(items):,} verdicts")
    yield _run(project, "change_study", "new facts", "--add-runs=again", variant="--add-runs")


def _keeping(project: Project) -> Iterator[_Ran]:
    yield _run(project, "clean_up", "--dry-run", variant="--dry-run")
    with TemporaryDirectory(dir=project.folder) as scratch:
        backup, other = Path(scratch, "project.dsre"), Project(Path(scratch), kept=True)
        yield _run(project, "backup", backup)
        yield _run(other, "restore", backup)


_PARTS = _runs, _studies, _keeping, _queued, _new_studies
