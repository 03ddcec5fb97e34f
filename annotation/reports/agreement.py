"""Agreement between a study's own blind answers. Settling a dispute never changes it."""

from collections import Counter
from typing import Any

from django.db.models import Count, FilteredRelation, Q

from annotation.judging.models import Study, Task, Verdict
from annotation.stats.agreement import cohens_kappa, krippendorffs_alpha, observed_agreement


def agreement_of(study: Study) -> dict[str, Any]:
    groups = (
        study.tasks.exclude(state=Task.State.OPEN)
        .exclude(basis=Task.Basis.INHERITANCE)
        .annotate(
            one=FilteredRelation("seats", condition=Q(seats__number=1)),
            two=FilteredRelation("seats", condition=Q(seats__number=2)),
        )
        .values_list(
            *("one__member", "one__answer", "one__informed"),
            *("two__member", "two__answer", "two__informed"),
            "simulated",
        )
        .annotate(Count("pk"))
    )
    confusion: Counter[tuple[str, str]] = Counter()
    pairs_of_annotators, simulated, not_blind = set(), 0, 0
    for *seats, is_simulated, items in groups:
        # Who sat down first varies, and kappa needs each annotator always on the same side.
        members, (first, second), informed = zip(*sorted([seats[:3], seats[3:]]), strict=True)
        if any(informed):
            not_blind += items
            continue
        confusion[first, second] += items
        pairs_of_annotators.add(members)
        simulated += items * is_simulated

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
