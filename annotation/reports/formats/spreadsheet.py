"""Unrounded figures, for spreadsheets and data frames: one rectangular CSV, or a workbook."""

from collections.abc import Iterable, Iterator
from io import BytesIO, StringIO

from annotation.reports.measures import Report, Row
from annotation.reports.prose import summary_of
from annotation.reports.tables.cells import by_run
from modeling.tables import write_table
from modeling.workbooks import write_workbook

_ON_EVERY_ROW = ("scope", "test_set", "synthetic", "researchers_annotating")


def render_csv(report: Report) -> str:
    context = {key: report["study"][key] for key in _ON_EVERY_ROW}
    context["late_runs"] = len(report["study"]["late_runs"])
    rows = [
        {"table": table, **row} for table, of_table in _figures(report).items() for row in of_table
    ]
    header, *body = _rectangle(rows)
    text = StringIO()
    write_table(text, [[*header, *context], *([*row, *context.values()] for row in body)])
    return text.getvalue()


def render_xlsx(report: Report) -> bytes:
    about = [report["study"]["name"], summary_of(report), *report["caveats"], report["methods"]]
    tables = {
        "P@N": _as_in_papers(report),
        **_figures(report),
        "curves": [
            {"run": row["run"], "recall": recall, "precision": precision}
            for row in report["held_out"]
            for recall, precision in zip(
                row["curve"]["recall"], row["curve"]["precision"], strict=True
            )
        ],
        "new_facts": report["new_facts"],
    }
    sheets = {name: _rectangle(rows) for name, rows in tables.items() if rows}
    file = BytesIO()
    write_workbook(file, {"about": [[line] for line in about], **sheets})
    return file.getvalue()


def _figures(report: Report) -> dict[str, list[Row]]:
    tables = {name: report[name] for name in ("precision", "selector", "decisions")}
    if report["keep_all"]:
        tables |= {name: [report[name]] for name in ("keep_all", "distant_baseline")}
    return {
        **tables,
        "agreement": [report["agreement"]],
        **{name: report[name] for name in ("comparisons", "by_rank", "by_relation")},
        "held_out": [
            {key: value for key, value in row.items() if key != "curve"}
            for row in report["held_out"]
        ],
    }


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


def _rectangle(rows: Iterable[Row]) -> list[list[object]]:
    flat = [dict(_flat(row)) for row in rows]
    columns = list(dict.fromkeys(key for row in flat for key in row))
    return [[*columns], *([*map(row.get, columns)] for row in flat)]


def _flat(row: Row) -> Iterator[tuple[str, object]]:
    for key, value in row.items():
        if key.endswith(("bounds", "wilson")):
            value = dict(zip(("low", "high"), value or (None, None), strict=True))
        yield from _leaves(key, value)


def _leaves(name: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(f"{name}_{key}", inner)
    else:
        yield name, value
