import io

import numpy as np
import openpyxl
import pytest

from dsre_app.management.base import output_file
from modeling import workbooks
from modeling.errors import InputError
from modeling.workbooks import write_workbook


def written(sheets):
    """As an independent reader sees it."""
    file = io.BytesIO()
    write_workbook(file, sheets)
    return openpyxl.load_workbook(file)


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
