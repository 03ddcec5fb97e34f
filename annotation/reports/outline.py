"""What a study's report shows and in which order, the same in every format."""

from collections.abc import Sequence
from typing import Any

from annotation.judging.models import Study
from annotation.reports import charts
from annotation.reports.document import Document, Section, curve_points, without_curves
from annotation.reports.headline import headline_of
from annotation.reports.measures import Report, Row
from annotation.reports.prose import summary_of
from annotation.reports.report import build_report
from annotation.reports.tables import agreement, precision, selector, training
from annotation.reports.tables.cells import Table, by_run

_ON_EVERY_ROW = ("scope", "test_set", "synthetic", "researchers_annotating")


class StudyDocument(Document):
    def __init__(self, report: Report) -> None:
        super().__init__(report, report["study"]["name"], summary_of(report))

    def sections(self) -> list[Section]:
        report, study, sections = self.report, self.report["study"], []

        def add(title: str, *tables: Table, figures: Sequence[charts.Chart] = ()) -> None:
            sections.append(Section(title, list(tables), figures))

        if study["kind"] == Study.Kind.SELECTOR:
            makers = selector.decisions, selector.accuracy, selector.distant
            add("Selection", *(make(report) for make in makers))
        automatic = (
            [precision.against_automatic(report)] if study["scope"] == Study.Scope.ALL else []
        )
        add("Precision", precision.manual(report), *automatic)
        if report["comparisons"]:
            add("Comparisons", precision.comparisons(report))
        if report["by_rank"][0]["last_rank"] < study["top"]:
            add("By rank", precision.by_rank(report), figures=[*charts.precision_by_rank(report)])
        add("By relation", precision.by_relation(report))
        curves = {row["run"]: row["curve"] for row in report["held_out"]}
        title = f"Held-out precision and recall: {study['test_set']} test set"
        add(
            "PR curves",
            precision.held_out(report),
            figures=[*charts.precision_recall(title, curves)],
        )
        add("Agreement", agreement.coefficients(report), agreement.confusion(report))
        add("New facts", precision.new_facts(report))
        return sections

    def figures(self) -> dict[str, list[Row]]:
        report = self.report
        tables = {name: report[name] for name in ("precision", "selector", "decisions")}
        if report["keep_all"]:
            tables |= {name: [report[name]] for name in ("keep_all", "distant_baseline")}
        return {
            **tables,
            "agreement": [report["agreement"]],
            **{name: report[name] for name in ("comparisons", "by_rank", "by_relation")},
            "held_out": without_curves(report["held_out"]),
        }

    def on_every_row(self) -> Row:
        study = self.report["study"]
        return _about(study) | {"late_runs": len(study["late_runs"])}

    def sheets(self) -> dict[str, list[Row]]:
        return {
            "P@N": _as_in_papers(self.report),
            **self.figures(),
            "curves": curve_points(self.report["held_out"], "run"),
            "new_facts": self.report["new_facts"],
        }

    def page_context(self) -> dict[str, Any]:
        headline = {"report": self.report, "headline": headline_of(self.report)}
        return super().page_context() | headline


class TrainingStudyDocument(Document):
    def __init__(self, report: Report) -> None:
        super().__init__(report, report["study"]["name"], summary_of(report))

    def sections(self) -> list[Section]:
        makers = {
            "Findings": [training.overall, training.by_rank, training.by_relation],
            "Agreement": [agreement.coefficients, agreement.confusion],
            "Changes": [training.changes],
        }
        return [Section(title, [make(self.report) for make in makers[title]]) for title in makers]

    def figures(self) -> dict[str, list[Row]]:
        found = self.report["training"]
        return {
            "total": [found["total"]],
            **{name: found[name] for name in ("by_run", "by_rank", "by_relation")},
            "agreement": [self.report["agreement"]],
        }

    def on_every_row(self) -> Row:
        return {
            key: cell for key, cell in _about(self.report["study"]).items() if key != "test_set"
        }

    def sheets(self) -> dict[str, list[Row]]:
        return self.figures() | {"changes": self.report["training"]["changes"]}


def document_of(study: Study, most_facts: int | None = None) -> Document:
    kind = TrainingStudyDocument if study.kind == Study.Kind.TRAINING else StudyDocument
    return kind(build_report(study, most_facts))


def _about(study: Row) -> Row:
    """A study without a run that was trained with verdicts has no column for them."""
    about = {key: study[key] for key in _ON_EVERY_ROW}
    if trained := study["runs_with_verdicts"]:
        simulated = [run for run, counts in trained.items() if counts["simulated"]]
        about["trained_with_verdicts"] = "; ".join(trained)
        about["trained_with_simulated_verdicts"] = "; ".join(simulated)
    return about


def _as_in_papers(report: Report) -> list[Row]:
    """Exact figures only. Estimates stay beside their intervals, in the sheet `precision`."""
    return [
        {"run": run, "evaluation": evaluation}
        | {f"P@{row['n']}": row[evaluation] for row in rows}
        | {key: report["study"][key] for key in ("scope", "test_set")}
        | {"simulated": rows[-1]["simulated"]}
        for run, rows in by_run(report["precision"]).items()
        for evaluation in ("automatic", "manual", "difference")
    ]
