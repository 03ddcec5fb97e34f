"""The report as a page. The site's page and the file that needs no site share its body."""

from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from annotation.reports.headline import headline_of
from annotation.reports.measures import Report
from annotation.reports.outline import sections_of
from annotation.reports.prose import summary_of

_STYLES = ("site", "parts", "report")


def render(report: Report) -> str:
    sheets = (Path(str(finders.find(f"dsre/{name}.css"))) for name in _STYLES)
    styles = "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
    return render_to_string("reports/file.html", context_of(report) | {"styles": styles})


def context_of(report: Report) -> dict[str, Any]:
    return {
        "report": report,
        "summary": summary_of(report),
        "headline": headline_of(report),
        "sections": sections_of(report),
    }
