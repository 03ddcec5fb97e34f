from django import template

from annotation.reports.downloads import RECORDS, REPORTS

register = template.Library()


@register.simple_tag
def download_groups() -> dict[str, object]:
    return {"Report": REPORTS, "Data": RECORDS}
