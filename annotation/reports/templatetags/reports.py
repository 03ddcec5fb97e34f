"""What the report's templates cannot work out for themselves."""

from collections.abc import Iterable

from django import template

from annotation.reports.charts import Point
from annotation.reports.downloads import RECORDS, REPORTS

register = template.Library()


@register.simple_tag
def download_groups() -> dict[str, object]:
    return {"Report": REPORTS, "Data": RECORDS}


@register.filter
def across(x: float) -> str:
    return f"{x:.2%}"


@register.filter
def up(y: float) -> str:
    """SVG measures from the top."""
    return across(1 - y)


@register.filter
def polyline(points: Iterable[Point]) -> str:
    return " ".join(f"{1000 * x:.0f},{1000 * (1 - y):.0f}" for x, y in points)
