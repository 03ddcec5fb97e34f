"""What leaves DSRE from a run that was trained with simulated verdicts says so, in every row."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from modeling.bundle import HEADER
from modeling.experiments.models import Run
from modeling.fact_files import Listed


def marks_of(run: Run | None) -> dict[str, str]:
    """Further fields, which other runs' files do not have."""
    return {"caveat": f"trained {run.verdict_mark}"} if run and run.on_simulated_verdicts else {}


@dataclass(frozen=True)
class MarkedFacts:
    facts: Listed
    run: Run | None

    def __len__(self) -> int:
        return len(self.facts)

    def __iter__(self) -> Iterator[Mapping[str, Any]]:
        marks = marks_of(self.run)
        return ({**fact, **marks} for fact in self.facts)


def marked_table(rows: Iterable[tuple[object, ...]], run: Run) -> Iterator[tuple[object, ...]]:
    """Its first row is its header."""
    if not (marks := marks_of(run)):
        return iter(rows)
    return ((*row, *(marks.values() if number else marks)) for number, row in enumerate(rows))


def mark_model(folder: Path, run: Run) -> None:
    """In its header, which every bundle of it then has."""
    if run.verdicts:
        header = json.loads((folder / HEADER).read_bytes())
        marked = {"trained_with": run.verdicts} | marks_of(run) | header
        (folder / HEADER).write_text(json.dumps(marked), encoding="utf-8")
