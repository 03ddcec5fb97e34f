"""The export formats. A new one is a module here and an entry in `FORMATS`."""

import json
from collections.abc import Callable
from typing import NamedTuple

from annotation.reports.formats import latex, markdown, spreadsheet
from annotation.reports.report import Report


class Format(NamedTuple):
    title: str
    media_type: str
    render: Callable[[Report], str]


def render_json(report: Report) -> str:
    return json.dumps(report, indent=2, allow_nan=False) + "\n"


FORMATS = {
    "md": Format("Markdown", "text/markdown; charset=utf-8", markdown.render),
    "tex": Format("LaTeX", "application/x-tex; charset=utf-8", latex.render),
    "csv": Format("CSV", "text/csv; charset=utf-8", spreadsheet.render),
    "json": Format("JSON", "application/json", render_json),
}
