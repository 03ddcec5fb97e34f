"""The tables of a selector study."""

from annotation.reports.measures import Report, Row
from annotation.reports.prose import population_of
from annotation.reports.tables.cells import (
    Cell,
    Share,
    Table,
    any_simulated,
    at_cutoff,
    by_run,
    cells,
)


def decision_rows(report: Report) -> list[Row]:
    return [*report["decisions"], {"run": "Keep all", **report["keep_all"]}]


def decisions(report: Report) -> Table:
    rows = decision_rows(report)
    return Table(
        f"Selector decisions on {report['keep_all']['sentences']:,} distantly labelled "
        "test sentences",
        ["System", "Precision", "Recall", "Accuracy", "Selected", "Fallbacks", "Their precision"],
        [
            [
                Cell(row["run"]),
                Share.named(row, "precision").cell(),
                Share(row["recall"], row["sentences"], row["settled"], row["recall_bounds"]).cell(),
                Share.named(row, "accuracy").cell(),
                *cells(f"{row['selected']:,}", f"{row['fallbacks']:,}"),
                Share.named(row, "fallback_precision").cell(),
            ]
            for row in rows
        ],
        [
            "One seeded sample serves every system; “Keep all” selects every sentence. A fallback "
            "is the sentence kept when the selector chose none, and it counts as selected."
        ],
        any_simulated(rows),
    )


def accuracy(report: Report) -> Table:
    shown = {"accuracy": "Selected sentences", "whole_bag": "Whole bag"}
    return Table(
        f"Accuracy of the top N facts: {population_of(report)}",
        ["System", "Judged on", *dict.fromkeys(f"Top {row['n']}" for row in report["selector"])],
        [
            [
                *cells(run if name == "accuracy" else "", title),
                *(at_cutoff(row, Share.named(row, name).cell()) for row in rows),
            ]
            for run, rows in by_run(report["selector"]).items()
            for name, title in shown.items()
        ],
        [
            "Selecting every sentence would score as the whole bag does. A fact for which nothing "
            "was selected counts as wrong."
        ],
        any_simulated(report["selector"]),
        labels=2,
    )


def distant(report: Report) -> Table:
    baseline = report["distant_baseline"]
    samples = {"facts": "Facts, with the whole bag", "sentences": "Single sentences"}
    return Table(
        "Distant labels without a model",
        ["Sample", "Size", "Right"],
        [
            [*cells(title, f"{baseline[f'{name}_size']:,}"), Share.named(baseline, name).cell()]
            for name, title in samples.items()
        ],
        simulated=any(baseline[f"{name}_simulated"] for name in samples),
    )
