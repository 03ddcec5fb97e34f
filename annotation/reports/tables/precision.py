"""The tables of the runs' top facts."""

from collections import Counter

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
    note_of_cut,
    signed,
)
from modeling.numbers import fraction

MOST_RELATIONS = 15
MOST_COMPARISONS = 45
MOST_FACTS = 25


def manual(report: Report) -> Table:
    return Table(
        f"Manual P@N: {population_of(report)}",
        ["System", *_cutoffs(report)],
        [
            [Cell(run), *(at_cutoff(row, Share.manual(row).cell()) for row in rows)]
            for run, rows in by_run(report["precision"]).items()
        ],
        simulated=any_simulated(report["precision"]),
    )


def against_automatic(report: Report) -> Table:
    body = []
    for run, rows in by_run(report["precision"]).items():
        body.append(cells(run, "Automatic", *(fraction(row["automatic"]) for row in rows)))
        body.append([*cells("", "Manual"), *(at_cutoff(row, _with_gain(row)) for row in rows)])
    return Table(
        f"Automatic against manual P@N: {population_of(report)}",
        ["System", "Evaluation", *_cutoffs(report)],
        body,
        ["Beside each manual figure is its difference from the automatic one."],
        any_simulated(report["precision"]),
        labels=2,
    )


def comparisons(report: Report) -> Table:
    rows = report["comparisons"]
    shown = sorted(rows, key=lambda row: (row["p"] is None, row["p"]))[:MOST_COMPARISONS]
    reasons = dict.fromkeys(row["note"] for row in shown if row["note"])
    estimates = {run: own[-1]["estimate"] for run, own in by_run(report["precision"]).items()}
    numbers = {reason: number for number, reason in enumerate(reasons, 1)}
    return Table(
        f"Differences in manual P@{report['study']['top']}: {population_of(report)}",
        ["First", "Second", "Not shared", "Difference", "p", "Adjusted p", "Significant"],
        [
            cells(
                row["first"],
                row["second"],
                f"{row['only_first']:,} / {row['only_second']:,}",
                _difference(row, estimates[row["first"]], estimates[row["second"]]),
                _p(row["p"]),
                _p(row["p_adjusted"]),
                ("untested" if row["p"] is None else "yes" if row["significant"] else "no")
                + (f" ({numbers[row['note']]})" if row["note"] else ""),
            )
            for row in shown
        ],
        [
            "Shared facts cancel, so the test is on those that only the first / only the second "
            "has. The difference is first minus second, and ≈ marks that of their estimates. "
            "Adjusted p allows for the number of comparisons.",
            *(f"({number}) {reason}" for reason, number in numbers.items()),
            *note_of_cut(len(shown), len(rows), "pairs with the smallest p"),
        ],
        any_simulated(rows),
        labels=2,
    )


def by_rank(report: Report) -> Table:
    runs = by_run(report["by_rank"])
    return Table(
        f"Manual precision by rank: {population_of(report)}",
        ["System", *map(band_of, next(iter(runs.values())))],
        [[Cell(run), *(Share.manual(row).cell() for row in rows)] for run, rows in runs.items()],
        simulated=any_simulated(report["by_rank"]),
    )


def by_relation(report: Report) -> Table:
    runs = list(by_run(report["precision"]))
    rows = {(row["relation"], row["run"]): row for row in report["by_relation"]}
    predicted: Counter[str] = Counter()
    for (relation, _), row in rows.items():
        predicted[relation] += row["predictions"]
    shown = [relation for relation, _ in predicted.most_common(MOST_RELATIONS)]
    return Table(
        f"Manual precision by relation in the top {report['study']['top']:,}: "
        f"{population_of(report)}",
        ["Relation", *runs],
        [[Cell(name), *(_with_size(rows.get((name, run))) for run in runs)] for name in shown],
        note_of_cut(len(shown), len(predicted), "most predicted relations"),
        any_simulated(report["by_relation"]),
    )


def held_out(report: Report) -> Table:
    measures = {"auc": "PR-AUC", "average_precision": "Average precision", "micro_f1": "Best F1"}
    return Table(
        f"Held-out evaluation: all predictions, {report['study']['test_set']} test set",
        ["System", *measures.values()],
        [cells(row["run"], *(fraction(row[k]) for k in measures)) for row in report["held_out"]],
        ["These are automatic: a fact that the knowledge base lacks counts as wrong."],
    )


def new_facts(report: Report) -> Table:
    shown = report["new_facts"][:MOST_FACTS]
    return Table(
        f"True facts that the knowledge base lacks: {report['new_fact_count']:,} confirmed",
        ["Fact", "Relation", "Best rank", "Systems"],
        [
            cells(
                fact["claim"],
                fact["relation"],
                f"{min(fact['ranks'].values()):,}",
                str(len(fact["ranks"])),
            )
            for fact in shown
        ],
        [
            "Each was settled as true on its whole bag, and no file of the corpus has it.",
            *note_of_cut(len(shown), report["new_fact_count"], "best ranked"),
        ],
        any_simulated(report["precision"]),
        labels=2,
    )


def band_of(row: Row) -> str:
    return f"{row['first_rank']}–{row['last_rank']}"


def _cutoffs(report: Report) -> list[str]:
    return list(dict.fromkeys(f"P@{row['n']}" for row in report["precision"]))


def _with_gain(row: Row) -> Cell:
    share = Share.manual(row)
    cell = share.cell(wilson=False)
    if share.value is None:
        return cell
    return cell._replace(text=f"{cell.text} ({signed(share.value - row['automatic'])})")


def _with_size(row: Row | None) -> Cell:
    if row is None:
        return Cell(fraction(None))
    cell = Share.manual(row).cell()
    if row["manual"] is None:
        return cell
    return cell._replace(details=(*cell.details, f"n = {row['predictions']:,}"))


def _difference(row: Row, first: float | None, second: float | None) -> str:
    if row["difference"] is None and first is not None and second is not None:
        return f"≈{signed(first - second)}"
    return signed(row["difference"])


def _p(p: float | None) -> str:
    return "< 0.001" if p is not None and p < 0.001 else fraction(p)
