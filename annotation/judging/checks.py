"""Check items: their answers are known, every annotator gets them, and no table counts them."""

import random
from collections.abc import Sequence
from pathlib import Path

from annotation.judging.enrolment import new_tasks
from annotation.judging.guidelines import wordings_for
from annotation.judging.members import reshare
from annotation.judging.models import Item, Study, Task, Verdict
from annotation.judging.planning import new_item
from annotation.judging.sheets import read_verdict
from modeling.corpus.mentions import locate
from modeling.corpus.records import Entity, Record, UnusableRowError
from modeling.corpus.spellings import spelling
from modeling.corpus.split import Sentence
from modeling.errors import InputError, at_line, refuse_any
from modeling.experiments import rows
from modeling.tables import read_table

MAX_CHECKS = 1_000
COLUMNS = ("head", "tail", "relation", "sentence", "verdict")
_FRONT = 0.25
_TOO_MANY = f"A study may have at most {MAX_CHECKS:,} check items."


def add_earlier_checks(study: Study, count: int) -> int:
    """From the items on which two people agreed at once in another study. Returns how many."""
    judged_here = study.tasks.exclude(basis=Task.Basis.INHERITANCE).values("item")
    settled = (
        Task.objects.filter(study__guideline=study.guideline, simulated=False)
        .filter(state=Task.State.SETTLED)
        .exclude(item__in=judged_here)
    )
    agreed = settled.filter(basis=Task.Basis.AGREEMENT).order_by("item")
    verdicts = dict(agreed.values_list("item", "verdict"))
    for item, verdict in settled.values_list("item", "verdict"):
        if verdicts.get(item, verdict) != verdict:
            del verdicts[item]  # Studies differ on it, so it is no clear case.
    if not 1 <= count <= MAX_CHECKS:
        raise InputError(f"Ask for 1 to {MAX_CHECKS:,} check items.")
    if count > len(verdicts):
        raise InputError(f"Other studies have only {len(verdicts):,} items that can be checks.")
    chosen = Item.objects.filter(pk__in=random.Random(study.seed).sample(list(verdicts), count))
    return _add(study, [(item, verdicts[item.pk]) for item in chosen])


def add_checks_from_table(study: Study, path: Path) -> int:
    """Returns how many were new."""
    checks: dict[str, tuple[Item, str]] = {}
    problems, corpus = [], study.corpus.open()
    # Sheets show ids, so a check item without the corpus's own would stand out.
    ids = dict(zip(map(spelling, corpus.entity_names), corpus.entity_ids, strict=True))
    relations = {spelling(name): name for name in wordings_for(study.corpus)}
    for row in read_table(path, COLUMNS, ("head_id", "tail_id")):
        try:
            item, verdict = _check_in(row.cells, ids, relations)
            if checks.setdefault(item.key, (item, verdict))[1] != verdict:
                raise ValueError("this sentence has another verdict further up")
        except (ValueError, UnusableRowError) as error:
            problems.append(at_line(path, row.line, f"{str(error).rstrip('.')}."))
        if len(checks) > MAX_CHECKS:
            raise InputError(_TOO_MANY)
    refuse_any(problems)
    return _add(study, list(checks.values()))


def _check_in(
    cells: dict[str, str], ids: dict[str, str], relations: dict[str, str]
) -> tuple[Item, str]:
    if blank := [name for name in COLUMNS if not cells[name]]:
        raise ValueError(f"the {blank[0]} is blank")
    verdict = read_verdict(cells["verdict"])
    if verdict == Verdict.UNSURE:
        raise ValueError("a check item's verdict is yes or no")
    relation = relations.get(spelling(cells["relation"]))
    if relation is None:
        raise ValueError(f"the corpus has no relation “{cells['relation']}”")
    head, tail = (
        Entity(cells[f"{role}_id"] or ids.get(spelling(cells[role]), cells[role]), cells[role])
        for role in ("head", "tail")
    )
    found = locate(Record(cells["sentence"], head, tail, ()))
    sentence = Sentence(text=cells["sentence"], head=list(found.head), tail=list(found.tail))
    item = new_item((head.id, tail.id), (head.name, tail.name), relation, [sentence])
    return item, verdict


def _add(study: Study, checks: Sequence[tuple[Item, str]]) -> int:
    with study.locked():
        study.check_open()
        present = set(study.tasks.exclude(expected="").values_list("item__key", flat=True))
        new = [(item, verdict) for item, verdict in checks if item.key not in present]
        if len(present) + len(new) > MAX_CHECKS:
            raise InputError(_TOO_MANY)
        # A target usually stops the queue well before its horizon.
        reach = study.horizon * (_FRONT if study.target else 1)
        tasks = new_tasks(study, [item for item, _ in new], "check", span=reach)
        for item, verdict in new:
            tasks[item.key].expected = verdict
        rows.write(rows.inserting(list(tasks.values())))
        reshare(study)
    return len(new)
