"""A study's raw material, row by row: every judgement, and every settled verdict.

Rows are read in batches and never held together, so memory does not grow with the study.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from typing import Any, BinaryIO

from django.contrib.auth.models import User
from django.db.models import Case, F, Q, TextField, When
from django.db.models.functions import Cast

from annotation.judging.models import Entry, Judgement, Seat, Study, Task, Verdict
from annotation.reports.facts import known_facts
from modeling.predictions import Decision
from modeling.tables import write_delimited

# Its "sentences" stay the JSON text that is stored: decoding it to encode it again is slow.
Record = dict[str, Any]

_BATCH = 2_000
_WHOLE_BAGS = (Entry.Role.TOP, Entry.Role.DOUBT)
_TRIPLE = ("head_id", "tail_id", "head", "tail", "relation")
_JUDGEMENT: dict[str, str | Cast] = {
    "item": "task",
    **{name: f"task__item__{name}" for name in _TRIPLE},
    "expected": "task__expected",
    "user": "user__username",
    "at": "created_at",
    **{name: name for name in ("kind", "verdict", "note", "support", "milliseconds", "simulated")},
    "sentences": Cast("task__item__sentences", TextField()),
}


def is_kept_blind(study: Study, reader: User | None) -> bool:
    """Whether the reader may yet answer, and so must not see a partner's lone answer."""
    return bool(reader and not study.closed_at and study.members.filter(user=reader).exists())


def judgements_of(study: Study, reader: User | None = None) -> Iterator[Record]:
    """Item by item in queue order, each item's history from its start."""
    history = Judgement.objects.filter(task__study=study)
    if is_kept_blind(study, reader):
        history = history.filter(Q(user=reader) | ~Q(task__state=Task.State.OPEN))
    rows = history.order_by("task__position", "task", "pk").values_list(*_JUDGEMENT.values())
    for row in rows.iterator(_BATCH):
        judgement = dict(zip(_JUDGEMENT, row, strict=True))
        judgement["at"] = judgement["at"].isoformat()
        yield judgement


def verdicts_of(study: Study) -> Iterator[Record]:
    """In queue order. An inherited verdict has the support that its own annotators marked."""
    known, version = known_facts(study), study.guideline.version
    split = "train" if study.kind == Study.Kind.TRAINING else "test"
    runs = dict(study.runs.values_list("pk", "name"))
    rows = (
        study.tasks.filter(state=Task.State.SETTLED)
        .order_by("position", "pk")
        .values_list(
            "pk",
            Case(
                When(basis=Task.Basis.INHERITANCE, then=F("inherited_from")),
                default=F("pk"),
                output_field=Task._meta.pk,
            ),
            *("verdict", "basis", "simulated", Cast("item__sentences", TextField())),
            *(f"item__{name}" for name in _TRIPLE),
        )
        .iterator(_BATCH)
    )
    while batch := list(islice(rows, _BATCH)):
        entries = Entry.objects.filter(task__in=[row[0] for row in batch], run__in=list(runs))
        # Such an entry only keeps a place: the verdict is on the whole bag, not on a selection.
        entries = entries.exclude(role=Entry.Role.SELECTED, decision=Decision.UNLABELED)
        places = _by_task(entries.order_by("pk").values_list("task", "run", "role", "rank"))
        seats = Seat.objects.filter(task__in=[row[1] for row in batch], support__isnull=False)
        supports = _by_task(seats.values_list("task", "support"))
        for task, judged_as, verdict, basis, simulated, sentences, *triple in batch:
            head_id, tail_id, _, _, relation = triple
            bag_size = known.get((head_id, tail_id, relation))
            shown = len(json.loads(sentences))
            marked = supports[judged_as] if verdict == Verdict.YES else []
            yield {
                "item": task,
                **dict(zip(_TRIPLE, triple, strict=True)),
                "sentences": sentences,
                "verdict": verdict,
                "basis": basis,
                # An item that is no run's whole bag was sampled from the known facts.
                "whole_bag": shown == bag_size
                or any(role in _WHOLE_BAGS for _, role, _ in places[task]),
                "single_sentence": shown == 1,
                "support": sorted({number for [number] in marked}),
                "in_knowledge_base": bag_size is not None,
                "split": split,
                "guideline": version,
                "simulated": simulated,
                "runs": [
                    {"run": runs[run], "role": role, "rank": rank}
                    for run, role, rank in places[task]
                ],
            }


def write_json_lines(file: BinaryIO, records: Iterable[Record]) -> int:
    """Returns the number of records."""
    encode, written = json.JSONEncoder(check_circular=False).encode, 0
    for record in records:
        sentences = record.pop("sentences")
        file.write(f'{encode(record)[:-1]}, "sentences": {sentences}}}\n'.encode())
        written += 1
    return written


def write_judgements_csv(file: BinaryIO, judgements: Iterable[Record]) -> int:
    """Returns the number of judgements."""
    written = count()
    rows = (_cells(each) for each, _ in zip(judgements, written, strict=False))
    write_delimited(file, chain([list(_JUDGEMENT)], rows), ",")
    return next(written)


def _cells(judgement: Record) -> list[object]:
    sentences = "\n".join(sentence["text"] for sentence in json.loads(judgement["sentences"]))
    return list((judgement | {"sentences": sentences}).values())


def _by_task(rows: Iterable[tuple[Any, ...]]) -> dict[int, list[tuple[Any, ...]]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row[0]].append(row[1:])
    return grouped
