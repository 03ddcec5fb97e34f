"""The export formats. A new one is a module here and an entry in `FORMATS`."""

import json
from collections.abc import Callable
from typing import NamedTuple

from annotation.reports.document import Document
from annotation.reports.formats import html, latex, markdown, spreadsheet
from modeling import workbooks


class Format(NamedTuple):
    title: str
    media_type: str
    render: Callable[[Document], str | bytes]


def render_json(document: Document) -> str:
    """With sorted keys, since PostgreSQL would give those of stored objects in its own order."""
    return json.dumps(document.report, indent=2, allow_nan=False, sort_keys=True) + "\n"


FORMATS = {
    "html": Format("HTML", "text/html; charset=utf-8", html.render),
    "tex": Format("LaTeX", "application/x-tex; charset=utf-8", latex.render),
    "md": Format("Markdown", "text/markdown; charset=utf-8", markdown.render),
    "xlsx": Format("XLSX", workbooks.MEDIA_TYPE, spreadsheet.render_xlsx),
    "csv": Format("CSV", "text/csv; charset=utf-8", spreadsheet.render_csv),
    "json": Format("JSON", "application/json", render_json),
}
