"""Requests that break a limit."""

from collections.abc import Callable
from typing import Any, NamedTuple

from benchmarks.limits.files import MILLION
from benchmarks.project import ANNOTATORS, RESEARCHER

ANNOTATOR = ANNOTATORS[0]
FORM_BYTES = 5 * 2**19


class Call(NamedTuple):
    limit: str
    sizes: tuple[int, int]  # Just past, and far past.
    path: str
    # As JSON, or as it is if it is text. A number is that many bytes, and None makes it a GET.
    body: Callable[[int], Any]
    refusal: str
    who: str = RESEARCHER


def _study(**fields: Any) -> dict[str, Any]:
    return {"name": "new", "runs": [1], "annotators": ANNOTATORS} | fields


def _training(**fields: Any) -> dict[str, Any]:
    return {"name": "new", "corpus": 1, "method": "att"} | fields


def _experiment(**fields: Any) -> dict[str, Any]:
    return {"name": "new", "corpus": 1, "seeds": [1]} | fields


def _grid(points: int) -> dict[str, Any]:
    values = [*range(1, points + 1)]
    return _experiment(grid={"method": "att", "settings": {"batch_tokens": values}})


_ANSWERS, _GUIDELINE = "api/studies/1/answers/", "api/corpora/1/guideline/"
CALLS = [
    Call("A stranger's bytes", (FORM_BYTES + 1, 4000 * MILLION), "sign-in/", int, "Sign in", ""),
    Call(
        "An annotator's bytes",
        (500 * MILLION + FORM_BYTES, 4000 * MILLION),
        "studies/1/sheets/",
        int,
        "500 MB",
        ANNOTATOR,
    ),
    Call("A researcher's bytes", (4 * 2**30, 10**12), "api/corpora/import/", int, "4 GB"),
    Call("Bytes of JSON", (FORM_BYTES + 1, 500 * MILLION), _ANSWERS, int, "2,621,440", ANNOTATOR),
    Call(
        "Nesting in a request",
        (9, MILLION),
        _ANSWERS,
        lambda n: "[" * n + "]" * n,
        "8 deep",
        ANNOTATOR,
    ),
    Call(
        "A note's characters",
        (5_001, 2 * MILLION),
        _ANSWERS,
        lambda n: {"item": 1, "verdict": "yes", "note": "a" * n},
        "5000",
        ANNOTATOR,
    ),
    Call("Rows on a page", (1_001, 10**30), "api/runs/?page_size={}", lambda n: None, "1000"),
    Call(
        "A name's characters",
        (101, 2 * MILLION),
        "api/studies/",
        lambda n: _study(name="a" * n),
        "1 to 100",
    ),
    Call("A study's top N", (200_001, 10**30), "api/studies/", lambda n: _study(top=n), "200,?000"),
    Call("Invitations", (101, 10**30), "api/studies/", lambda n: _study(invitations=n), "100"),
    Call(
        "A guideline's characters",
        (50_001, 2 * MILLION),
        _GUIDELINE,
        lambda n: {"text": "a" * n},
        "50,000",
    ),
    Call(
        "A claim's characters",
        (2_001, 2 * MILLION),
        _GUIDELINE,
        lambda n: {
            "wordings": {"knows": {"claim": "{head}{tail}".ljust(n, "a"), "definition": ""}}
        },
        "2,000",
    ),
    Call(
        "A setting: filters",
        (2_001, 10**30),
        "api/runs/train/",
        lambda n: _training(settings={"filters": n}),
        "to 2000",
    ),
    Call("Runs of a grid", (301, 300_000), "api/experiments/", _grid, "may have 300"),
    Call(
        "Configurations",
        (301, 100_000),
        "api/experiments/",
        lambda n: _experiment(configurations=[{"method": "att"}] * n),
        "300",
    ),
    Call(
        "Sentences to score",
        (1_001, 150_000),
        "api/runs/1/predict/",
        lambda n: {"sentences": [{"text": "a"}] * n},
        "1000",
    ),
    Call(
        "A search's characters",
        (501, 200_000),
        "admin/experiments/corpus/1/pairs/?text={0:a>{0}}",
        lambda n: None,
        "at most 500",
    ),
]
