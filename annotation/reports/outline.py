"""What a report shows and in which order, the same in every format that people read."""

from collections.abc import Sequence
from typing import NamedTuple

from annotation.judging.models import Study
from annotation.reports import charts
from annotation.reports.measures import Report
from annotation.reports.tables import agreement, precision, selector
from annotation.reports.tables.cells import Table


class Section(NamedTuple):
    title: str
    tables: list[Table]
    figures: Sequence[charts.Chart] = ()


def sections_of(report: Report) -> list[Section]:
    study, sections = report["study"], []

    def add(title: str, *tables: Table, figures: Sequence[charts.Chart] = ()) -> None:
        sections.append(Section(title, list(tables), figures))

    if study["kind"] == Study.Kind.SELECTOR:
        add(
            "Selection",
            *(make(report) for make in (selector.decisions, selector.accuracy, selector.distant)),
        )
    automatic = [precision.against_automatic(report)] if study["scope"] == Study.Scope.ALL else []
    add("Precision", precision.manual(report), *automatic)
    if report["comparisons"]:
        add("Comparisons", precision.comparisons(report))
    if report["by_rank"][0]["last_rank"] < study["top"]:
        add("By rank", precision.by_rank(report), figures=list(charts.precision_by_rank(report)))
    add("By relation", precision.by_relation(report))
    add("PR curves", precision.held_out(report), figures=list(charts.precision_recall(report)))
    add("Agreement", agreement.coefficients(report), agreement.confusion(report))
    add("New facts", precision.new_facts(report))
    return sections


def tables_of(report: Report) -> list[Table]:
    return [table for section in sections_of(report) for table in section.tables]
