"""Agreement between a study's own blind answers. Settling a dispute never changes it."""

from collections import Counter
from itertools import groupby
from operator import itemgetter
from typing import Any

from annotation.judging.models import Seat, Study, Task, Verdict
from annotation.stats.agreement import cohens_kappa, krippendorffs_alpha, observed_agreement


def agreement_of(study: Study) -> dict[str, Any]:
    seats = (
        Seat.objects.filter(task__study=study)
        .exclude(task__state=Task.State.OPEN)
        .order_by("task", "member")
        .values_list("task", "member", "answer", "task__simulated")
    )
    confusion: Counter[tuple[str, str]] = Counter()
    pairs_of_annotators, simulated = set(), 0
    for _, (first, second) in groupby(seats, key=itemgetter(0)):
        confusion[first[2], second[2]] += 1
        pairs_of_annotators.add((first[1], second[1]))
        simulated += first[3]

    fixed_pair = len(pairs_of_annotators) == 1
    alpha = krippendorffs_alpha(confusion)
    if not confusion:
        note = "Agreement is undefined: no item has two answers in this study."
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
        "confusion": {a: {b: confusion[a, b] for b in Verdict.values} for a in Verdict.values},
        "simulated": simulated,
    }
