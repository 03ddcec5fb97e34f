"""What a study of the training split found: wrong labels and missing facts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from annotation.judging.lists import Judged
from annotation.judging.models import Study
from annotation.reports.facts import Fact, by_best_rank, described
from annotation.reports.measures import Row, bands_of


def findings_of(
    study: Study,
    doubts: Mapping[str, Sequence[Judged]],
    facts: Mapping[int, Fact],
    most: int | None,
) -> Row:
    """`doubts` has each run's list, most doubted first. `most` shortens the list of changes."""
    items = by_best_rank(doubts)
    by_relation = defaultdict(list)
    for each in items:
        by_relation[facts[each.task][2]].append(each)
    changes = [each for each in items if each.right is not None and each.right != each.gold][:most]
    return {
        "total": _counts(items),
        "by_run": [{"run": run} | _counts(own) for run, own in doubts.items()],
        "by_rank": [
            {"run": run} | band | _counts(own[ranks])
            for run, own in doubts.items()
            for band, ranks in bands_of(study)
        ],
        "by_relation": [
            {"relation": name} | _counts(by_relation[name]) for name in sorted(by_relation)
        ],
        "changes": [
            row | {"change": "wrong label" if each.gold else "missing fact"}
            for each, row in zip(changes, described(study, changes, doubts, facts), strict=True)
        ],
    }


def _counts(items: Sequence[Judged]) -> Row:
    labels = [each.right for each in items if each.gold]
    candidates = [each.right for each in items if not each.gold]
    return {
        "labels": len(labels),
        "labels_settled": len(labels) - labels.count(None),
        "wrong_labels": labels.count(False),
        "candidates": len(candidates),
        "candidates_settled": len(candidates) - candidates.count(None),
        "missing_facts": candidates.count(True),
        "simulated": sum(each.simulated for each in items),
    }
