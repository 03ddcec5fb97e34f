"""What a report's page opens with: one figure for each system, on a common scale."""

from typing import NamedTuple

from annotation.judging.models import Study
from annotation.reports.charts import Axis, Tick
from annotation.reports.measures import Report, Row
from annotation.reports.prose import population_of
from annotation.reports.tables.cells import Cell, Share, at_cutoff, by_run
from annotation.reports.tables.selector import decision_rows


class Bar(NamedTuple):
    """Its figures are places on the scale, from 0 to 1."""

    run: str
    cell: Cell
    value: float | None
    automatic: float | None
    interval: list[float]
    bounds: list[float]  # Only while items are unsettled. They may run off the scale.


class Headline(NamedTuple):
    title: str
    population: str
    ticks: list[Tick]
    bars: list[Bar]

    @property
    def automatic(self) -> bool:
        return any(bar.automatic is not None for bar in self.bars)

    @property
    def pending(self) -> bool:
        return any(bar.bounds for bar in self.bars)

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for bar in self.bars for note in bar.cell.notes))


def headline_of(report: Report) -> Headline:
    if report["study"]["kind"] == Study.Kind.SELECTOR:
        titles = "Accuracy of the selector's decisions", "sampled sentences with distant labels"
        rows = decision_rows(report)
        shares = [Share.named(row, "accuracy") for row in rows]
    else:
        titles = f"Manual P@{report['study']['top']}", population_of(report)
        rows = [own[-1] for own in by_run(report["precision"]).values()]
        shares = [Share.manual(row) for row in rows]
    lows = [share.interval[0] if share.interval else 0 for share in shares]
    axis = Axis.down_to([*lows, *(r["automatic"] for r in rows if r.get("automatic") is not None)])
    bars = [_bar(row, share, axis) for row, share in zip(rows, shares, strict=True)]
    return Headline(*titles, axis.ticks, bars)


def _bar(row: Row, share: Share, axis: Axis) -> Bar:
    automatic = row.get("automatic")
    return Bar(
        run=row["run"],
        cell=at_cutoff(row, share.cell()) if "n" in row else share.cell(),
        value=None if share.value is None else axis.place(share.value),
        automatic=None if automatic is None else axis.place(automatic),
        interval=[axis.place(end) for end in share.interval or ()],
        bounds=[axis.place(end) for end in share.bounds or () if share.exact is None],
    )
