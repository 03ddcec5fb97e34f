"""A report in words and cells, for the page and the formats that people read."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from annotation.judging.models import Study, Task
from annotation.reports.measures import Row
from annotation.reports.report import Report
from annotation.stats.proportions import Interval
from modeling.numbers import fraction

_BOUNDS_NOTE = (
    "A range in brackets is a pair of hard bounds: the items not yet settled all wrong, "
    "and all right."
)


@dataclass
class Table:
    """The first column names a row. The others hold figures."""

    title: str
    columns: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)
    simulated: bool = False

    def __post_init__(self) -> None:
        if self.simulated:
            self.title += " (simulated answers)"
        if any(cell.startswith("[") for row in self.rows for cell in row[1:]):
            self.notes.append(_BOUNDS_NOTE)


def caveats_of(report: Report) -> list[str]:
    """What a reader must know before trusting any figure."""
    study, items = report["study"], report["items"]
    caveats = {
        f"Simulated: {items['simulated']:,} of the {items['total']:,} items have answers that "
        "no person gave.": report["simulated"],
        "The corpus is synthetic.": study["synthetic"],
        "A researcher, who could see the runs and their rankings, was among the annotators.": (
            study["researchers_annotating"]
        ),
    }
    return [caveat for caveat, applies in caveats.items() if applies]


def summary_of(report: Report) -> str:
    study, items = report["study"], report["items"]
    ways = [f"{items[way]:,} {label}" for way, label in Task.Basis.choices if items[way]]
    return (
        f"Corpus {study['corpus']}, {study['annotators']} annotators, "
        f"{'closed' if study['closed'] else 'open'}. Of {items['total']:,} items, "
        f"{items['settled']:,} are settled{' (' + ', '.join(ways) + ')' if ways else ''}, "
        f"{items['disputed']:,} in dispute and {items['open']:,} waiting for answers."
    )


def tables_of(report: Report) -> list[Table]:
    selector = report["study"]["kind"] == Study.Kind.SELECTOR
    makers = (_decisions, _selector, _distant) if selector else ()
    return [make(report) for make in (*makers, _precision, _agreement, _confusion)]


def _precision(report: Report) -> Table:
    rows = report["precision"]
    automatic = report["study"]["scope"] == Study.Scope.ALL
    columns = {
        "Run": [row["run"] for row in rows],
        "N": [str(row["n"]) for row in rows],
        "Automatic": [fraction(row["automatic"]) for row in rows],
        "Manual": [_figure(row["manual"], row["bounds"]) for row in rows],
        "Difference": ["–" if r["difference"] is None else f"{r['difference']:+.3f}" for r in rows],
        "Settled": [f"{row['settled']} of {row['predictions']}" for row in rows],
        "On new data": [
            "{:.3f} to {:.3f}".format(*r["wilson"]) if r["wilson"] else "–" for r in rows
        ],
    }
    if not automatic:
        del columns["Automatic"], columns["Difference"]
    notes = _list_notes(rows)
    if any(row["wilson"] for row in rows):
        notes.append(
            "A manual figure is exact for this test set. "
            "“On new data” is its 95% Wilson interval: what to expect elsewhere."
        )
    cells = [list(row) for row in zip(*columns.values(), strict=True)]
    return Table(f"P@N: {_population(report)}", list(columns), cells, notes, _any_simulated(rows))


def _decisions(report: Report) -> Table:
    rows = [*report["decisions"], {"run": "Keep all", **report["keep_all"]}]
    measures = ("precision", "recall", "accuracy")
    return Table(
        "Selector decisions on distantly labelled test sentences",
        [
            "Run",
            "Precision",
            "Recall",
            "Accuracy",
            "Selected",
            "Fallbacks",
            "Right",
            "Settled",
        ],
        [
            [
                row["run"],
                *(_measure(row, name) for name in measures),
                str(row["selected"]),
                str(row["fallbacks"]),
                _measure(row, "fallback_precision"),
                f"{row['settled']} of {row['sentences']}",
            ]
            for row in rows
        ],
        [
            "One seeded sample serves every run; “Keep all” selects every sentence. "
            "A fallback is the sentence kept when the "
            "selector chose none; it counts as selected, and “Right” is their precision."
        ],
        _any_simulated(rows),
    )


def _selector(report: Report) -> Table:
    rows = report["selector"]
    return Table(
        f"Accuracy of the top N facts: {_population(report)}",
        ["Run", "N", "Selected sentences", "Settled", "Whole bag", "Settled"],
        [
            [
                row["run"],
                str(row["n"]),
                _measure(row, "accuracy"),
                f"{row['settled']} of {row['predictions']}",
                _measure(row, "whole_bag"),
                f"{row['whole_bag_settled']} of {row['predictions']}",
            ]
            for row in rows
        ],
        ["Selecting every sentence would score as the whole bag does.", *_list_notes(rows)],
        _any_simulated(rows),
    )


def _distant(report: Report) -> Table:
    baseline = report["distant_baseline"]
    samples = {"facts": "Facts, with the whole bag", "sentences": "Single sentences"}
    return Table(
        "Distant labels without a model",
        ["Sample", "Right", "Settled"],
        [
            [
                title,
                _measure(baseline, name),
                f"{baseline[f'{name}_settled']} of {baseline[f'{name}_sampled']}",
            ]
            for name, title in samples.items()
        ],
        simulated=any(baseline[f"{name}_simulated"] for name in samples),
    )


def _agreement(report: Report) -> Table:
    agreement = report["agreement"]
    notes = [agreement["note"]] if agreement["note"] else []
    if agreement["not_blind"]:
        notes.append(
            f"Left out: {agreement['not_blind']} items on which an annotator had seen a "
            "partner's answer in another study."
        )
    return Table(
        "Agreement before discussion",
        ["Items", "Observed", "Cohen's kappa", "Krippendorff's alpha"],
        [
            [
                str(agreement["items"]),
                *(fraction(agreement[k]) for k in ("observed", "kappa", "alpha")),
            ]
        ],
        notes,
        _any_simulated([agreement]),
    )


def _confusion(report: Report) -> Table:
    confusion = report["agreement"]["confusion"]
    return Table(
        "Blind answers of each item's two annotators",
        ["First annotator", *(f"Second: {answer}" for answer in confusion)],
        [[answer, *map(str, counts.values())] for answer, counts in confusion.items()],
        simulated=_any_simulated([report["agreement"]]),
    )


def _population(report: Report) -> str:
    study = report["study"]
    return f"{Study.Scope(study['scope']).label}, {Study.TestSet(study['test_set']).label}".lower()


def _list_notes(rows: list[Row]) -> list[str]:
    notes = []
    for run in dict.fromkeys(row["run"] for row in rows):
        own = [row for row in rows if row["run"] == run]
        if (count := own[-1]["predictions"]) < own[-1]["n"]:
            notes.append(
                f"The run {run} has only {count} predictions; a larger N covers just those."
            )
        if ties := [str(row["n"]) for row in own if row["tie"]]:
            notes.append(f"In the run {run}, equal scores cross N = {', '.join(ties)}.")
    return notes


def _measure(row: Row, name: str) -> str:
    return _figure(row[name], row[f"{name}_bounds"])


def _figure(exact: float | None, bounds: Interval | None) -> str:
    return "[{:.3f}, {:.3f}]".format(*bounds) if exact is None and bounds else fraction(exact)


def _any_simulated(rows: Iterable[Row]) -> bool:
    return any(row["simulated"] for row in rows)
