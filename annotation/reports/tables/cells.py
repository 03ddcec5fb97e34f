"""Tables in words and rounded figures, and how a share that is partly known is written."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from annotation.reports.measures import Row
from annotation.stats.proportions import Interval
from modeling.numbers import fraction

_EXACT = (
    "A plain figure is exact for these items. In parentheses is its 95% Wilson interval: "
    "what to expect on new data."
)
_ESTIMATED = "≈ marks an estimate from the random sample judged so far, with its 95% interval."
_BOUNDED = (
    "In brackets are hard bounds: the items not yet settled all wrong, and all right. "
    "The count is of settled items."
)


class Cell(NamedTuple):
    text: str
    details: tuple[str, ...] = ()  # In small print.
    notes: tuple[str, ...] = ()  # What the table must explain for its sake.


@dataclass
class Table:
    """The first `labels` columns name a row. The others hold figures."""

    title: str
    columns: list[str]
    rows: list[list[Cell]]
    notes: list[str] = field(default_factory=list)
    simulated: bool = False
    labels: int = 1

    def __post_init__(self) -> None:
        if self.simulated:
            self.title += " (simulated answers)"
        of_cells = (note for row in self.rows for cell in row for note in cell.notes)
        self.notes = [*self.notes, *dict.fromkeys(of_cells)]


class Share(NamedTuple):
    """A share of right items, as far as it is known."""

    exact: float | None
    size: int
    settled: int
    bounds: Interval | None
    wilson: Interval | None = None
    estimate: float | None = None
    low: float | None = None
    high: float | None = None

    @classmethod
    def manual(cls, row: Row) -> Self:
        return cls(row["manual"], row["predictions"], *(row[key] for key in cls._fields[2:]))

    @classmethod
    def named(cls, row: Row, name: str) -> Self:
        return cls(row[name], *(row[f"{name}_{key}"] for key in cls._fields[1:]))

    @property
    def value(self) -> float | None:
        return self.estimate if self.exact is None else self.exact

    @property
    def interval(self) -> Interval | None:
        if self.exact is not None or self.low is None or self.high is None:
            return self.wilson
        return self.low, self.high

    def cell(self, *, wilson: bool = True) -> Cell:
        """Until all are settled, no figure stands without its count and hard bounds."""
        if self.bounds is None:
            return Cell(fraction(None))
        interval = ("({:.3f}–{:.3f})".format(*self.interval),) if self.interval else ()
        if self.exact is not None:
            plain = fraction(self.exact)
            return Cell(plain, interval, (_EXACT,)) if wilson and interval else Cell(plain)
        bounds = "[{:.3f}, {:.3f}]".format(*self.bounds)
        count = f"{self.settled:,} of {self.size:,}"
        if self.estimate is None:
            return Cell(bounds, (count,), (_BOUNDED,))
        return Cell(f"≈{self.estimate:.3f}", (*interval, bounds, count), (_ESTIMATED, _BOUNDED))


def cells(*texts: str) -> list[Cell]:
    return [Cell(text) for text in texts]


def signed(difference: float | None) -> str:
    return fraction(None) if difference is None else f"{difference:+z.3f}".replace("-", "−")


def by_run(rows: Iterable[Row]) -> dict[str, list[Row]]:
    grouped: dict[str, list[Row]] = {}
    for row in rows:
        grouped.setdefault(row["run"], []).append(row)
    return grouped


def at_cutoff(row: Row, cell: Cell) -> Cell:
    """The cell of a run's top N, marked if that list is not quite what N suggests."""
    for mark, note in _oddities(row):
        cell = cell._replace(text=cell.text + mark, notes=(*cell.notes, f"{mark} {note}"))
    return cell


def any_simulated(rows: Iterable[Row]) -> bool:
    return any(row["simulated"] for row in rows)


def note_of_cut(shown: int, total: int, which: str) -> list[str]:
    note = f"These are the {shown} {which}, of {total:,}. The JSON and XLSX exports have them all."
    return [note] if shown < total else []


def _oddities(row: Row) -> Iterator[tuple[str, str]]:
    if row["tie"]:
        yield "†", "Equal scores cross N."
    if row["predictions"] < row["n"]:
        yield "‡", f"The run {row['run']} has only {row['predictions']:,} predictions."
