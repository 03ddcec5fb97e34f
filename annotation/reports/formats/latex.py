import re
from collections.abc import Iterable

from annotation.reports.report import Report
from annotation.reports.tables import Table, caveats_of, summary_of, tables_of

_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs}
\begin{document}"""

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",  # After a row's end, a bare bracket or star would be read as an option.
        "*": "{*}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "–": r"\textendash{}",
        "“": "``",
        "”": "''",
    }
)


def render(report: Report) -> str:
    """A whole document, whose table environments can also be pasted into a paper."""
    blocks = [_PREAMBLE, rf"\section*{{{_text(report['study']['name'])}}}"]
    blocks += [_text(summary_of(report))]
    blocks += [rf"\textbf{{{_text(caveat)}}}" for caveat in caveats_of(report)]
    blocks += map(_table, tables_of(report))
    return "\n\n".join([*blocks, r"\end{document}"]) + "\n"


def _table(table: Table) -> str:
    return "\n".join(
        [
            r"\begin{table}[htbp]",
            r"\centering\small",
            rf"\begin{{tabular}}{{l{'r' * (len(table.columns) - 1)}}}",
            r"\toprule",
            _row(table.columns),
            r"\midrule",
            *map(_row, table.rows),
            r"\bottomrule",
            r"\end{tabular}",
            rf"\caption{{{_text(' '.join([f'{table.title}.', *table.notes]))}}}",
            r"\end{table}",
        ]
    )


def _row(cells: Iterable[str]) -> str:
    return " & ".join(map(_text, cells)) + r" \\"


def _text(text: str) -> str:
    return re.sub("-(?=-)", "-{}", text.translate(_ESCAPES))
