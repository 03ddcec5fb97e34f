"""Every address of the site's URL configuration that answers a GET, called without a server."""

import re
import statistics
import time
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from django.contrib.admindocs.views import extract_views_from_urlpatterns
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import get_resolver

from annotation.judging.members import invite
from annotation.judging.models import Guideline, Study, Task
from annotation.judging.sheets import FORMATS
from annotation.reports.downloads import DOWNLOADS
from benchmarks.everything.making import (
    CORPUS,
    EXPERIMENT,
    IMPORTED,
    STUDIES,
    TRAINED,
    client_of,
)
from benchmarks.everything.timing import Timing
from benchmarks.project import ANNOTATORS, RESEARCHER
from modeling.experiments.downloads import FACT_FILES
from modeling.experiments.models import Corpus, Experiment, Job, Run

REPEATS, SLOW_SECONDS = 3, 0.3  # A slow request is made once.

# With the segment before it, which says what an id is of.
_PARAMETER = re.compile(r"(\w+/)?<(?:\w+:)?(\w+)>")
_SINGULAR = {"corpora": "corpus", "studies": "study"} | {
    f"{name}s": name for name in ("run", "job", "experiment")
}
_QUERIES = {
    "/pairs/": ("", "relation=r3", "entity=PLACE+123", "text=W4711", "text=W1"),
    "/<int:pair>/": ("", "all&page=200"),
    "/sheets/download/": [f"format={extension}" for extension in FORMATS],
    "/inbox/": ("", "settled", "q=place_12"),
    "/items/": ("state=disputed", "state=settled"),
    "/new-facts/": ("precision=70",),
    "/new-facts/<str:name>": ("precision=70",),
    "/new-facts/downloads/<name>/": ("precision=70",),
}


class _Address(NamedTuple):
    title: str  # With names in place of ids.
    path: str


def measure() -> tuple[list[Timing], list[str]]:
    """The timings, and the routes that have none. Of two users, the slower counts."""
    values, researcher, annotator = _values(), client_of(RESEARCHER), client_of(ANNOTATORS[0])
    timings: list[Timing] = []
    left = []
    for _, route, *_ in extract_views_from_urlpatterns(get_resolver().url_patterns):
        statuses, before = set(), len(timings)
        for title, path in _addresses(str(route), values):
            status, first = _time(researcher, path, f"`{title}`")
            statuses.add(status)
            second = None if _is_slow(first) else _time(annotator, path, f"`{title}`")[1]
            if timed := list(filter(None, [first, second])):
                timings.append(max(timed, key=lambda timing: timing.processor_seconds))
        if len(timings) == before and statuses != {405}:
            left.append(f"`/{route}`: {', '.join(map(str, statuses)) or 'it needs a value here'}")
    return timings, left


def _values() -> dict[str, Mapping[str, object]]:
    """What each kind of parameter may be, by the name that it is shown as."""
    studies = Study.objects.filter(name__in=STUDIES)
    disputes = Task.objects.filter(state=Task.State.DISPUTED).order_by("position")
    items = {f"ITEM-{each}": disputes.filter(study=each)[0].pk for each in studies}
    invitation = invite(studies[0])
    return {
        "corpus": {CORPUS: Corpus.named(CORPUS).pk},
        "run": {name: Run.named(name).pk for name in (TRAINED, IMPORTED)},
        "experiment": {EXPERIMENT: Experiment.named(EXPERIMENT).pk},
        "job": {"scoring": Job.objects.exclude(folder="").get().pk, "upload": _upload()},
        "study": {each.name: each.pk for each in studies},
        "task": items,
        "item": items,
        "guideline": {"first": Guideline.objects.get().pk},
        "user": {ANNOTATORS[0]: User.objects.get(username=ANNOTATORS[0]).pk},
        "secret": {"SECRET": invitation.secret},
        "invitations": {"INVITATION": invitation.pk},
        "action": {"discuss": "discuss"},
        "name": {name: name for name in (*DOWNLOADS, *FACT_FILES)},
        "split": {name: name for name in ("train", "test")},
        "pair": {"0": 0},
    }


def _upload() -> int:
    """An import that waits to be confirmed. Its preview reads only the first rows."""
    rows = "".join(f"a{n}\tb\ta{n}\tb\tr0\ta{n} w1 b\n" for n in range(10_000))
    form = {"name": "upload", "test": SimpleUploadedFile("test.txt", rows.encode())}
    client_of(RESEARCHER).post("/admin/experiments/corpus/add/", form)
    return Job.objects.get(state=Job.State.DRAFT).pk


def _addresses(route: str, values: Mapping[str, Mapping[str, object]]) -> Iterator[_Address]:
    kinds = []
    for segment, name in _PARAMETER.findall(route):
        kind = segment.rstrip("/") if name in ("pk", "id", "object_id") else name
        kinds.append(values.get(_SINGULAR.get(kind, kind.removesuffix("_id")), {}))
    pattern = "/" + _PARAMETER.sub(r"\1{}", route)
    queries = next((each for end, each in _QUERIES.items() if route.endswith(end)), [""])
    for chosen, query in product(product(*(kind.items() for kind in kinds)), queries):
        title, path = (pattern.format(*(each[side] for each in chosen)) for side in (0, 1))
        yield _Address(f"{title}?{query}".rstrip("?"), f"{path}?{query}")


def _is_slow(timing: Timing | None) -> bool:
    return timing is not None and timing.processor_seconds > SLOW_SECONDS


def _time(client: Client, path: str, title: str) -> tuple[int, Timing | None]:
    """The status, and the median time unless the request is refused."""
    times: list[tuple[float, float]] = []
    while len(times) < REPEATS and not (times and times[-1][0] > SLOW_SECONDS):
        processor, clock = time.process_time(), time.perf_counter()
        response: Any = client.get(path)
        for _ in response.streaming_content if response.streaming else ():
            pass
        times.append((time.process_time() - processor, time.perf_counter() - clock))
        if response.status_code >= 400 or "?next=" in response.get("Location", ""):
            return response.status_code, None
    return response.status_code, Timing(title, *map(statistics.median, zip(*times, strict=True)))
