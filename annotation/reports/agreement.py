"""Agreement between a study's own blind answers. Settling a dispute never changes it."""

from collections import Counter
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from annotation.judging.models import Seat, Study, Task, Verdict
from annotation.stats.agreement import cohens_kappa, krippendorffs_alpha, observed_agreement


class _Answer(NamedTuple):
    task: int
    member: int
    verdict: str
    simulated: bool
    informed: bool


def agreement_of(study: Study) -> dict[str, Any]:
    seats = (
        Seat.objects.filter(task__study=study)
        .exclude(task__state=Task.State.OPEN)
        .order_by("task", "member")
        .values_list("task", "member", "answer", "task__simulated", "informed")
    )
    confusion: Counter[tuple[str, str]] = Counter()
    pairs_of_annotators, simulated, not_blind = set(), 0, 0
    for _, (first, second) in groupby(map(_Answer._make, seats), key=attrgetter("task")):
        if first.informed or second.informed:
            not_blind += 1
            continue
        confusion[first.verdict, second.verdict] += 1
        pairs_of_annotators.add((first.member, second.member))
        simulated += first.simulated

    fixed_pair = len(pairs_of_annotators) == 1
    alpha = krippendorffs_alpha(confusion)
    if not confusion:
        note = "Agreement is undefined: no item has two blind answers in this study."
    elif alpha is None:
        [(answer, _)] = confusion
        note = f"Kappa and alpha are undefined: every answer is “{answer}”."
    elif not fixed_pair:
        note = "Cohen's kappa needs one fixed pair of annotators. Read Krippendorff's alpha."
    else:
        note = None
    return {
        "items": confusion.total(),
        "observed": observed_agreement(confusion),
        "kappa": cohens_kappa(confusion) if fixed_pair else None,
        "alpha": alpha,
        "note": note,
        "not_blind": not_blind,
        "confusion": {a: {b: confusion[a, b] for b in Verdict.values} for a in Verdict.values},
        "simulated": simulated,
    }
