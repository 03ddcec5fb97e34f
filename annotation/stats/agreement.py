"""Agreement between the two answers that each item has. Each measure takes a confusion table."""

from collections import Counter
from collections.abc import Mapping

Confusion = Mapping[tuple[str, str], int]  # (first answer, second answer): items


def observed_agreement(confusion: Confusion) -> float | None:
    items = sum(confusion.values())
    return _agreeing(confusion) / items if items else None


def cohens_kappa(confusion: Confusion) -> float | None:
    """For a fixed pair of annotators. Undefined where chance alone explains all agreement."""
    items = sum(confusion.values())
    first, second = _margins(confusion)
    by_chance = sum(first[answer] * second[answer] for answer in first)
    if by_chance == items * items:
        return None
    return (items * _agreeing(confusion) - by_chance) / (items * items - by_chance)


def krippendorffs_alpha(confusion: Confusion) -> float | None:
    """Nominal, for changing pairs. Undefined where every answer is the same."""
    items = sum(confusion.values())
    first, second = _margins(confusion)
    answers = 2 * items
    unlike_pairs = answers * answers - sum(count * count for count in (first + second).values())
    if not unlike_pairs:
        return None
    return 1 - (answers - 1) * 2 * (items - _agreeing(confusion)) / unlike_pairs


def _agreeing(confusion: Confusion) -> int:
    return sum(count for (first, second), count in confusion.items() if first == second)


def _margins(confusion: Confusion) -> tuple[Counter[str], Counter[str]]:
    first: Counter[str] = Counter()
    second: Counter[str] = Counter()
    for (one, other), count in confusion.items():
        first[one] += count
        second[other] += count
    return first, second
