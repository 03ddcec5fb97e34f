"""One rectangular CSV of unrounded figures, for spreadsheets and data frames alike."""

from collections.abc import Iterator
from io import StringIO

from annotation.reports.measures import Row
from annotation.reports.report import Report
from modeling.tables import write_table

_ON_EVERY_ROW = ("scope", "test_set", "synthetic", "researchers_annotating")


def render(report: Report) -> str:
    context = {key: report["study"][key] for key in _ON_EVERY_ROW}
    rows = [{"table": table, **dict(_flat(row))} for table, row in _rows(report)]
    columns = list(dict.fromkeys(key for row in rows for key in row))
    body = ([*map(row.get, columns), *context.values()] for row in rows)
    text = StringIO()
    write_table(text, [[*columns, *context], *body])
    return text.getvalue()


def _rows(report: Report) -> Iterator[tuple[str, Row]]:
    for table in "precision", "selector", "decisions":
        yield from ((table, row) for row in report[table])
    if report["keep_all"]:
        yield "keep_all", report["keep_all"]
        yield "distant_baseline", report["distant_baseline"]
    yield "agreement", report["agreement"]


def _flat(row: Row, prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in row.items():
        if key.endswith(("bounds", "wilson")):
            value = dict(zip(("low", "high"), value or (None, None), strict=True))
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}_")
        else:
            yield f"{prefix}{key}", value
