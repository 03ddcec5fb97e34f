"""Which of a study's runs differ in precision by more than chance."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from annotation.judging.lists import Judged
from annotation.judging.models import Study
from annotation.stats.proportions import Tally
from annotation.stats.sampling import Stratum, strata_of, whole_of
from annotation.stats.significance import LEVEL, holm, p_value

Row = dict[str, Any]
_Top = Mapping[int, Judged]  # By task.


def comparisons_of(study: Study, tops: Mapping[str, Sequence[Judged]]) -> list[Row]:
    """A row for each pair of runs, given each run's name and its top n."""
    by_task = {name: {each.task: each for each in top} for name, top in tops.items()}
    rows = [
        {"first": first, "second": second, **_compare(by_task[first], by_task[second])}
        for first, second in combinations(tops, 2)
    ]
    tested = [row for row in rows if row["p"] is not None]
    for row, adjusted in zip(tested, holm([row["p"] for row in tested]), strict=True):
        row.update(p_adjusted=adjusted, significant=adjusted <= LEVEL)
    return rows


def _compare(first: _Top, second: _Top) -> Row:
    only_first, only_second = _only(first, second), _only(second, first)
    one, other = whole_of(only_first), whole_of(only_second)
    difference = p = note = None
    if not first or not second:
        note = "A run has no predictions."
    elif len(first) != len(second):
        note = "One list is shorter than the other, so the items that they share do not cancel."
        shares = [Tally.of(each.right for each in top.values()).share for top in (first, second)]
        if shares[0] is not None and shares[1] is not None:
            difference = shares[0] - shares[1]
    else:
        if not one.pending and not other.pending:
            difference = (one.right - other.right) / len(first)
        if not one.size:
            note = "The two lists hold the same items."
        elif (p := p_value(only_first, only_second)) is None:
            note = "Too few of the items that only one run has are settled."
    return {
        "only_first": one.size,
        "only_second": other.size,
        "difference": difference,
        "p": p,
        "p_adjusted": None,
        "significant": False,
        "note": note,
    }


def _only(top: _Top, other: _Top) -> list[Stratum]:
    return strata_of([each for task, each in top.items() if task not in other])
