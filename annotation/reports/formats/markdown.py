import re
from collections.abc import Iterable

from annotation.reports.report import Report
from annotation.reports.tables import caveats_of, summary_of, tables_of

_MARKUP = re.compile(r"[\\`*_<>|~$&#]|\](?=[(\[:])")


def render(report: Report) -> str:
    blocks = [f"# {_text(report['study']['name'])}", _text(summary_of(report))]
    blocks += [f"**{_text(caveat)}**" for caveat in caveats_of(report)]
    for table in tables_of(report):
        rule = "|---|" + "--:|" * (len(table.columns) - 1)
        lines = [_row(table.columns), rule, *map(_row, table.rows)]
        blocks += [f"## {_text(table.title)}", "\n".join(lines), *map(_text, table.notes)]
    return "\n\n".join(blocks) + "\n"


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(_text, cells))} |"


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
