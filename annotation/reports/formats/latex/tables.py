"""A table as floats that fit a page.

A wide or long table is cut into parts, since `longtable` does not work in a two-column paper.
"""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from math import ceil

from annotation.reports.formats.latex.text import escaped, printed_length
from annotation.reports.tables.cells import Cell, Table

_MOST_FIGURE_COLUMNS = 6
_MOST_LINES = 42
_LONGEST_TEXT = 160  # Letters. Nothing limits the length of an entity's name.
_LONGEST_NOTES = 900  # Letters in a caption. Longer notes follow as a paragraph.
# The letters in a line of a column: of one that holds figures, and of all the others together.
_FIGURE_WIDTH, _LABELS_WIDTH = 20, 44
_SHRUNK_IF_WIDER = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def floats(table: Table) -> Iterator[str]:
    notes = " ".join(table.notes)
    in_caption = printed_length(notes) <= _LONGEST_NOTES
    caption = f"{table.title}. {notes if in_caption else ''}".strip()
    labels, figures = range(table.labels), range(table.labels, len(table.columns))
    rows = [[*map(Cell, table.columns)], *table.rows]
    parts = ceil(len(figures) / _MOST_FIGURE_COLUMNS)
    across = ceil(len(figures) / parts)
    for start in range(0, len(figures), across):
        shown = [*labels, *figures[start : start + across]]
        header, *body = [[_shortened(row[column]) for column in shown] for row in rows]
        # Labels have twice the room beside few figures.
        room = _LABELS_WIDTH * (2 if across <= 2 else 1) // table.labels
        widths = [room if column in labels else _FIGURE_WIDTH for column in shown]
        for part in _pages(header, body, widths):
            yield _float(caption, [header, *part], widths, table.labels)
            caption = f"{table.title}, continued."
    if not in_caption:
        yield escaped(f"Notes on “{table.title}”: {notes}")


def _pages(
    header: list[Cell], body: list[list[Cell]], widths: list[int]
) -> Iterator[list[list[Cell]]]:
    def lines(row: list[Cell]) -> int:
        texts = (printed_length(cell.text) / width for cell, width in zip(row, widths, strict=True))
        return ceil(max(texts)) + max(len(cell.details) for cell in row)

    page: list[list[Cell]] = []
    for row in body:
        # A row without a name of its own belongs with the row before.
        if page and row[0].text and sum(map(lines, [header, *page, row])) > _MOST_LINES:
            yield page
            page = []
        page.append(row)
    yield page


def _float(caption: str, rows: list[list[Cell]], widths: list[int], labels: int) -> str:
    header, *body = (_row(row, widths, labels) for row in rows)
    return "\n".join(
        [
            r"\begin{table}[!htbp]",
            r"\centering\small",
            _SHRUNK_IF_WIDER,
            rf"\begin{{tabular}}{{{'l' * labels}{'r' * (len(widths) - labels)}}}",
            *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
            r"\end{tabular}}",
            rf"\caption{{{escaped(caption)}}}",
            r"\end{table}",
        ]
    )


def _row(row: Sequence[Cell], widths: list[int], labels: int) -> str:
    """Small print has lines of its own, which an author can delete."""
    lines = [[_fitted(cell.text, widths[n], is_label=n < labels) for n, cell in enumerate(row)]]
    for details in zip_longest(*(cell.details for cell in row), fillvalue=""):
        lines.append([each and rf"\scriptsize {escaped(each)}" for each in details])
    ending = r" \\[.5ex]" if len(lines) > 1 else r" \\"
    return " \\\\[-.4ex]\n".join(map(" & ".join, lines)) + ending


def _fitted(text: str, width: int, *, is_label: bool) -> str:
    if printed_length(text) <= width:
        return escaped(text, breakable=False)
    ragged = r"\raggedright" if is_label else r"\raggedleft"
    return rf"\parbox[t]{{{width / 2:g}em}}{{{ragged} {escaped(text)}\strut}}"


def _shortened(cell: Cell) -> Cell:
    text = cell.text[:_LONGEST_TEXT]
    while printed_length(text) > _LONGEST_TEXT:
        text = text[:-1]
    return cell if text == cell.text else cell._replace(text=f"{text}...")
