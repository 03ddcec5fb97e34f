"""A sheet as a workbook that is comfortable to fill in."""

from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from annotation.judging.models import Verdict
from annotation.judging.models.items import DECISIVE
from annotation.judging.sheets.contents import FACT_COLUMNS, QUESTION, Sheet
from annotation.judging.wordings import claim_of, wording_of
from modeling.corpus.split import Sentence
from modeling.workbooks import MAX_LINES_SHOWN, Column, Marked, wrapped_lines, write_workbook

_SENTENCES_WIDTH = 80
_HOW_TO_FILL_IN = (
    "Choose each item's verdict on the worksheet “Items”. The two entities are in bold. "
    "An item with many sentences takes several rows: answer in any one of them. "
    "Rows may be sorted or left blank."
)


def write(file: BinaryIO, sheet: Sheet) -> None:
    guideline = sheet.study.guideline
    verdicts = DECISIVE if sheet.disclosed_to else Verdict
    columns = {
        "item": Column(13),
        "claim": Column(32),
        "sentences": Column(_SENTENCES_WIDTH),
        "answers": Column(30),
        "verdict": Column(10, [verdict.value for verdict in verdicts]),
        "note": Column(24),
        "definition": Column(60),
    }
    lines = [str(guideline), QUESTION, *guideline.text.splitlines(), _HOW_TO_FILL_IN]
    instructions = ([line] for line in lines if line.strip())
    write_workbook(file, {"Items": _rows(sheet), "Guideline": instructions}, columns)


def _rows(sheet: Sheet) -> Iterator[Sequence[object]]:
    guideline = sheet.study.guideline
    answers = sheet.disputed_answers() if sheet.disclosed_to else None
    title = [] if answers is None else ["answers"]
    yield "item", "claim", "sentences", *title, "verdict", "note", "definition", *FACT_COLUMNS
    for number, item in sheet.items():
        claim, wording = claim_of(guideline, item), wording_of(guideline, item.relation)
        first, *further = map(_cell, _rowfuls(item.sentences))
        said = [] if answers is None else ["\n".join(answers[number])]
        fact = (getattr(item, name) for name in FACT_COLUMNS)
        yield number, claim, first, *said, None, None, wording["definition"], *fact
        for sentences in further:
            yield number, f"{claim} (continued)", sentences


def _rowfuls(bag: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    rowful: list[Sentence] = []
    height = 0
    for sentence in bag:
        lines = wrapped_lines(sentence["text"], _SENTENCES_WIDTH)
        if rowful and height + lines > MAX_LINES_SHOWN:
            yield rowful
            rowful, height = [], 0
        rowful.append(sentence)
        height += lines
    yield rowful


def _cell(sentences: Sequence[Sentence]) -> Marked:
    cell = Marked("\n".join(sentence["text"] for sentence in sentences))
    cell.spans, offset = [], 0
    for sentence in sentences:
        mentions = sentence["head"], sentence["tail"]
        cell.spans += [(offset + start, offset + end) for start, end in mentions]
        offset += len(sentence["text"]) + 1
    return cell
