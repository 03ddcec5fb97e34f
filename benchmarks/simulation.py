"""A study held in arrays and judged by simulated annotators, for the product's own statistics."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from annotation.stats.sampling import Estimate, estimate, prefix_length, strata_of
from annotation.stats.stopping import Course, Rule, planned_share, sequential_estimate
from modeling.arrays import Array

_INHERITED = -1
_ABSENT = -2


class Item(NamedTuple):
    right: bool | None
    cohort: int | None
    sampled: bool
    gold: bool


_item = cache(Item)  # There are few kinds, and making them would take most of the time.


class SimulatedStudy:
    """Both annotators keep the same pace. `hard` items are disputed until they are resolved."""

    def __init__(self, truth: Array, gold: Array, hard: Array, chance: np.random.Generator) -> None:
        self.truth, self.gold, self.hard, self.chance = truth, gold, hard, chance
        self.lists: list[Array] = []
        self.cohorts = np.full(len(truth), _ABSENT)
        self.positions = np.ones(len(truth))
        self.finished = np.zeros(len(truth), dtype=bool)
        self.settled = np.zeros(len(truth), dtype=bool)
        self.start = 0.0
        self.met_at: float | None = None

    @property
    def judged(self) -> int:
        return int((self.finished & (self.cohorts >= 0)).sum())

    def some(self, *, right: float, wrong: float) -> Array:
        """A random choice of items, with one chance for right ones and another for wrong ones."""
        return self.chance.random(len(self.truth)) < np.where(self.truth, right, wrong)

    def inherit(self, items: Array) -> None:
        self.cohorts[items] = _INHERITED
        self.finished[items] = self.settled[items] = True

    def add_runs(self, lists: Sequence[Array]) -> None:
        """Their new items are mixed in among those that are still to come."""
        items = np.unique(np.concatenate(lists))
        new = items[self.cohorts[items] == _ABSENT]
        start = self._first(~self.finished) % 1
        self.cohorts[new] = max(self.cohorts.max() + 1, 0)
        self.positions[new] = self.chance.uniform(start, 1, len(new))
        self.start = self.positions[new].min() if self.lists and len(new) else self.start
        self.lists += lists
        self.met_at = None

    def judge(self, items: Array) -> None:
        items = items & (self.cohorts >= 0)
        self.finished |= items
        self.settled |= items & ~self.hard

    def judge_up_to(self, position: float) -> None:
        self.judge(self.positions < position)

    def judge_to_target(self, target: float) -> None:
        """Disputes are resolved only when the rule waits for them."""
        sizes = [(len(each), int((self.cohorts[each] >= 0).sum())) for each in self.lists]
        rule, course = Rule(target, planned_share(sizes, target), self.start), Course()
        while True:
            reached = self._first(~self.finished), self._first(~self.settled)
            course = rule.advance(course, *reached, self.standings)
            if course.met:
                self.met_at = course.look
                return
            self.judge_up_to(course.look)
            if course.horizon == course.look:
                self.settled |= self.finished

    def standings(self, look: float | None = None) -> list[list[Item]]:
        sampled = np.zeros(len(self.truth), dtype=bool)
        order = self.positions.argsort()
        for cohort in range(self.cohorts.max() + 1):
            queue = order[self.cohorts[order] == cohort]
            length = prefix_length(self.positions[queue], self.finished[queue], look)
            sampled[queue[:length]] = True
        columns = (
            np.where(self.settled, self.truth, np.array(None)),
            np.where(self.cohorts >= 0, self.cohorts, np.array(None)),
            sampled,
            self.gold,
        )
        items = list(map(_item, *(each.tolist() for each in columns), strict=True))
        return [[items[index] for index in each.tolist()] for each in self.lists]

    def estimates(self) -> list[Estimate | None]:
        if self.met_at is None:
            return [estimate(strata_of(each)) for each in self.standings()]
        return [sequential_estimate(each) for each in self.standings(self.met_at)]

    def covered(self) -> list[bool]:
        """For each list. To give no interval counts as a miss."""
        return [
            found is not None and found.low <= self.truth[each].mean() <= found.high
            for found, each in zip(self.estimates(), self.lists, strict=True)
        ]

    def _first(self, among: Array) -> float:
        return float(self.positions[among].min(initial=1))
