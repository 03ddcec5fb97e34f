"""The tables of the annotators' agreement."""

from annotation.reports.measures import Report
from annotation.reports.prose import counted
from annotation.reports.tables.cells import Table, any_simulated, cells
from modeling.numbers import fraction


def coefficients(report: Report) -> Table:
    agreement = report["agreement"]
    notes = [agreement["note"]] if agreement["note"] else []
    if agreement["not_blind"]:
        notes.append(
            f"Left out: {counted(agreement['not_blind'], 'item')} on which an annotator had seen "
            "a partner's answer in another study."
        )
    names = {"observed": "Observed", "kappa": "Cohen's kappa", "alpha": "Krippendorff's alpha"}
    return Table(
        "Agreement before discussion",
        ["Items", *names.values()],
        [cells(f"{agreement['items']:,}", *(fraction(agreement[key]) for key in names))],
        notes,
        any_simulated([agreement]),
    )


def confusion(report: Report) -> Table:
    counts = report["agreement"]["confusion"]
    return Table(
        "Blind answers of each item's two annotators",
        ["First annotator", *(f"Second: {answer}" for answer in counts)],
        [cells(first, *(f"{n:,}" for n in second.values())) for first, second in counts.items()],
        simulated=any_simulated([report["agreement"]]),
    )
