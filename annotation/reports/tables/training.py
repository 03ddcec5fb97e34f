"""The tables of a study of the training split."""

from collections.abc import Sequence

from annotation.reports.measures import Report, Row
from annotation.reports.tables.cells import Cell, Table, any_simulated, cells, note_of_cut
from annotation.reports.tables.precision import MOST_FACTS, MOST_RELATIONS, band_of


def overall(report: Report) -> Table:
    found = report["training"]
    several = len(found["by_run"]) > 1
    rows = [*found["by_run"], *[{"run": "All, pooled", **found["total"]}] * several]
    return _counts(
        "Wrong labels and missing facts",
        ["Doubted by"],
        [([row["run"]], row) for row in rows],
        "A candidate is a fact that the training labels lack. The items are the most doubted, not "
        "a sample, so these counts do not estimate how much of the corpus is wrong.",
    )


def by_rank(report: Report) -> Table:
    return _counts(
        "By rank of doubt",
        ["Doubted by", "Ranks"],
        [
            ([row["run"] if row["first_rank"] == 1 else "", band_of(row)], row)
            for row in report["training"]["by_rank"]
        ],
        "A further round begins where this one ends, so the last ranks show what it would yield.",
    )


def by_relation(report: Report) -> Table:
    rows = report["training"]["by_relation"]
    shown = sorted(rows, key=lambda row: -row["labels"] - row["candidates"])[:MOST_RELATIONS]
    return _counts(
        "By relation",
        ["Relation"],
        [([row["relation"]], row) for row in shown],
        *note_of_cut(len(shown), len(rows), "most doubted relations"),
    )


def changes(report: Report) -> Table:
    total, shown = report["training"]["total"], report["training"]["changes"][:MOST_FACTS]
    count = total["wrong_labels"] + total["missing_facts"]
    return Table(
        f"Verdicts that differ from the distant label: {count:,}",
        ["Fact", "Relation", "Found to be", "Best rank"],
        [
            cells(row["claim"], row["relation"], row["change"], f"{min(row['ranks'].values()):,}")
            for row in shown
        ],
        note_of_cut(len(shown), count, "most doubted"),
        any_simulated([total]),
        labels=3,
    )


def _counts(
    title: str, labels: list[str], rows: Sequence[tuple[list[str], Row]], *notes: str
) -> Table:
    return Table(
        title,
        [*labels, "Labels settled", "Wrong labels", "Candidates settled", "Missing facts"],
        [
            [
                *cells(*names),
                *_found(row, "labels", "wrong_labels"),
                *_found(row, "candidates", "missing_facts"),
            ]
            for names, row in rows
        ],
        list(notes),
        any_simulated(row for _, row in rows),
        labels=len(labels),
    )


def _found(row: Row, asked: str, found: str) -> list[Cell]:
    return cells(f"{row[f'{asked}_settled']:,} of {row[asked]:,}", f"{row[found]:,}")
