import io
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from xlsxwriter.worksheet import Worksheet

from dsre_app.management.base import output_file
from modeling import rich_worksheet, workbooks, worksheets
from modeling.errors import InputError
from modeling.tables import read_table
from modeling.textfiles import printable
from modeling.workbooks import write_workbook


def written(sheets):
    """As an independent reader sees it."""
    file = io.BytesIO()
    write_workbook(file, sheets)
    return openpyxl.load_workbook(file)


def test_bold_spans_are_written_as_the_library_itself_writes_them(monkeypatch):
    cell = workbooks.Marked("北 & Ada met <Bo> there")
    cell.spans = [(4, 7), (12, 16)]

    def xml():
        write_workbook(file := io.BytesIO(), {"cells": [["a", "b"], [cell, cell]]})
        return zipfile.ZipFile(file).read("xl/worksheets/sheet1.xml")

    quickly = xml()
    monkeypatch.setattr(rich_worksheet, "RichWorksheet", Worksheet)
    assert quickly == xml()
    assert quickly.count(b"<b/>") == 4


def test_numbers_stay_numbers_and_text_stays_text():
    texts = ["=1+1", "{=A1}", "https://example.org", "007", "<r>北😀</r>"]
    others = [3, 0.25, np.float32(0.5), np.int64(4), True, None, 2**62]
    sheet = written({"cells": [["a"], texts, others]}).active
    assert [(c.value, c.data_type, c.hyperlink) for c in sheet[2][:5]] == [
        (text, "s", None) for text in texts
    ]
    assert [cell.value for cell in sheet[3]] == [3, 0.25, 0.5, 4, True, None, str(2**62)]
    assert (sheet["A1"].font.bold, sheet.freeze_panes) == (True, "A2")


@pytest.mark.parametrize("text", ["x" * 70_000, "😀" * 20_000, "A line.\n" * 9_000], ids=len)
def test_text_too_long_for_a_cell_goes_on_below(text):
    _, *parts, last = written({"long": [["id", "text"], [1, text], [2, "short"]]}).active.values
    assert "".join(part for _, part in parts) == text
    assert (parts[0][0], parts[1][0], last) == (1, None, (2, "short"))


def test_a_row_is_as_high_as_its_wrapped_text():
    sheet = written({"high": [["text"], ["x" * 100 + "\ny"], ["北" * 50], ["z\n" * 99]]}).active
    assert [sheet.row_dimensions[line].height for line in (2, 3, 4)] == [45, 30, 405]


def test_too_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_ROWS", 3)
    assert written({"full": [[1]] * 3}).active.max_row == 3
    with pytest.raises(InputError, match="at most 3 rows"):
        written({"over": [[1]] * 4})


def test_any_title_names_a_worksheet():
    titles = ["P@N: all/new", "x" * 40, "x" * 41]
    names = written(dict.fromkeys(titles, ())).sheetnames
    assert names == ["P@N  all new", "x" * 31, "x" * 26 + " 3"]


def test_a_failed_output_leaves_the_existing_file(tmp_path):
    def fail():
        with output_file(path) as file:
            file.write(b"half")
            raise OSError(28, "No space left on device")

    path = tmp_path / "out.csv"
    path.write_text("kept")
    with pytest.raises(InputError, match="No space left"):
        fail()
    assert [each.read_text() for each in tmp_path.iterdir()] == ["kept"]


@pytest.fixture
def saved(tmp_path):
    """Written by another library, under a name that does not say what it is."""

    def save(**sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "table.csv")
        return tmp_path / "table.csv"

    return save


def read(path):
    return [(row.line, *row.cells.values()) for row in read_table(path, ["id", "cell"])]


def test_a_workbook_however_it_was_laid_out(saved):
    rows = [[], [None, "Round 1"], [None, " CELL ", "other", "Id"], [None, True, "x", 16369613], []]
    rows += [[None, 0.25, None, " 7 ", "aside"], [None, "#N/A", None, 8.0], [None, None, None, 9]]
    assert read(saved(notes=[["Read me"], ["id"]], data=rows)) == [
        (4, "16369613", "True"),
        (6, "7", "0.25"),
        (7, "8", "#N/A"),
        (8, "9", ""),
    ]


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ({"a": [["Title"], ["id", "value"]]}, "table.csv, line 2: no column named cell"),
        ({"a": [["id", "cell"]], "b": [["id", "cell"]]}, "worksheets “a”, “b” each have"),
        ({"a": [["id", "cell", "Cell"]]}, "two columns"),
    ],
)
def test_an_unclear_workbook_is_refused(saved, sheets, message):
    with pytest.raises(InputError, match=message):
        read(saved(**sheets))


def test_a_broken_or_huge_workbook_is_refused(saved, monkeypatch):
    path = saved(a=[["id", "cell"], [1, 2]])
    whole, other = path.read_bytes(), io.BytesIO()
    with zipfile.ZipFile(other, "w") as archive:
        archive.writestr("letter.txt", "No workbook.")
    for content, message in [
        (whole[: len(whole) // 2], "is damaged or cut short"),
        (whole[:100] + bytes(50) + whole[150:], "cannot be read as a workbook"),
        (other.getvalue(), "no column named id"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old .xls file, or has a password"),
    ]:
        path.write_bytes(content)
        with pytest.raises(InputError, match=message):
            read(path)
    path.write_bytes(whole)
    monkeypatch.setattr(worksheets, "MAX_UNPACKED_BYTES", len(whole))
    with pytest.raises(InputError, match="would unpack to more than"):
        read(path)


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="'")), max_size=20))
@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_any_text_comes_back_from_a_workbook(tmp_path, cells):
    cells += ["_x0041_", "\0\uffff"]
    with (tmp_path / "cells.xlsx").open("wb") as file:
        write_workbook(file, {"cells": [["id", "cell"], *enumerate(cells)]})
    found = [cell for *_, cell in read(tmp_path / "cells.xlsx")]
    assert found == [printable(cell.strip()) for cell in cells]


def test_a_run_goes_out_and_comes_back_as_a_workbook(run, command, tmp_path):
    command("export_run", run.name, "--output", tmp_path / "run.xlsx")
    command("import_run", "births", tmp_path / "run.xlsx", "--name", "copy")
    for name in run.name, "copy":
        command("export_run", name, "--output", tmp_path / f"{name}.xlsx")
    ours, copy = (openpyxl.load_workbook(tmp_path / f"{n}.xlsx").active for n in (run.name, "copy"))
    assert ours.max_row == 13
    assert list(ours.values) == list(copy.values)
