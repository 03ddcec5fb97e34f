"""Which of a study's runs differ in precision by more than chance."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, Self

from annotation.judging.lists import Judged
from annotation.stats.proportions import Tally
from annotation.stats.sampling import Kind, Stratum, kind_of, strata_of_kinds, whole_of
from annotation.stats.significance import LEVEL, holm, p_value

Row = dict[str, Any]


class _Top:
    """A run's top n as sets of tasks, since each is set against every other run's."""

    def __init__(self, judged: Sequence[Judged]) -> None:
        self.tasks = {each.task for each in judged}
        self.share = Tally.of(each.right for each in judged).share
        self._kinds: dict[Kind, set[int]] = defaultdict(set)
        for each in judged:
            self._kinds[kind_of(each)].add(each.task)

    def without(self, other: Self) -> list[Stratum]:
        return strata_of_kinds({k: len(tasks - other.tasks) for k, tasks in self._kinds.items()})


def comparisons_of(tops: Mapping[str, Sequence[Judged]]) -> list[Row]:
    """A row for each pair of runs, given each run's name and its top n."""
    sets = {name: _Top(top) for name, top in tops.items()}
    rows = [
        {"first": first, "second": second, **_compare(sets[first], sets[second])}
        for first, second in combinations(tops, 2)
    ]
    tested = [row for row in rows if row["p"] is not None]
    for row, adjusted in zip(tested, holm([row["p"] for row in tested]), strict=True):
        row.update(p_adjusted=adjusted, significant=adjusted <= LEVEL)
    return rows


def _compare(first: _Top, second: _Top) -> Row:
    only_first, only_second = first.without(second), second.without(first)
    one, other = whole_of(only_first), whole_of(only_second)
    difference = p = note = None
    if not first.tasks or not second.tasks:
        note = "A run has no predictions."
    elif len(first.tasks) != len(second.tasks):
        note = "One list is shorter than the other, so the items that they share do not cancel."
        if first.share is not None and second.share is not None:
            difference = first.share - second.share
    else:
        if not one.pending and not other.pending:
            difference = (one.right - other.right) / len(first.tasks)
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
