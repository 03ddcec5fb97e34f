import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from modeling.errors import InputError
from modeling.prediction_tables import ranking_rows, read_ranking
from modeling.tables import read_table, write_table
from modeling.textfiles import printable
from tests.samples import read_rows, row

HEADER = "head,tail,relation,score\n"
CLEAN = [("id:B", "id:X", "r", 0.75, 1), ("id:A", "id:X", "r", 0.5, 2)]


@pytest.fixture
def read(tmp_path):
    twin = row("Twin", "X") | {"h": {"id": "other twin", "name": "Twin"}}
    rows = [row("A", "X", "r"), row("B", "X"), row("Twin", "X"), twin]
    corpus = read_rows(tmp_path, test=rows).corpus

    def rows_of(text):
        path = tmp_path / "run.csv"
        path.write_bytes(text.encode())
        return list(ranking_rows(corpus, read_ranking(path, corpus)))[1:]

    return rows_of


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}id:A,id:X,r,0.5\nid:B,id:X,r,0.75",
        "\ufeffMy run\r\n\r\n Score ;HEAD;Tail;Relation;;\r\n0,5;a;x;R;;\r\n;;;\r\n0,75;B;X;r\r\n",
        "head\ttail\trelation\tscore\nA\tX\tr\t50%\nB\tX\tr\t7.5E-1\nB\tX\tNA\t0.9\nA\tX\tNone\t1",
        f"{HEADER}A, X, r, 0.5\n{HEADER}B,X,r,0.75\nA,X,r,0.5\n",
    ],
)
def test_a_table_however_it_was_saved(read, text):
    assert read(text) == CLEAN


def test_rank_wins_over_score(read):
    ranked = read("head;tail;relation;score;rank\nB;X;r;0,9;1.000\nA;X;r;0,1;999\n")
    assert [head for head, *_ in ranked] == ["id:A", "id:B"]


def test_a_relation_that_the_corpus_lacks_is_still_a_prediction(read):
    assert read(f"{HEADER}A,X,r,1\nB,X,unheard_of,2")[0][2] == "unheard_of"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("head,tail,score\nA,X,1", "line 1: no column named relation"),
        ("head,tail,relation,score,score\n", "two columns"),
        (HEADER, "no predictions"),
        (f"{HEADER}A,X,r,1\nX,A,r,1", "line 3: .* not a pair"),
        (f"{HEADER}Twin,X,r,1", "line 2: several test pairs"),
        (f"{HEADER}A,X,r,nan", "line 2: .* not a finite number"),
        (f"{HEADER}A,X,r,0,5", "line 2: more cells"),
        (f'{HEADER}A,X,r,"1,234"\nB,X,r,999', "thousands"),
        (f'{HEADER}A,X,r,"0,5"\nB,X,r,0.5', "line 3: .* mix"),
        (f'{HEADER}"A,X,r,1\nB,X,r,1', "line 2: .* quotes"),
        (f"{HEADER}A,X,r,1\nA,X,r,2", "line 3: line 2 has the same fact"),
        (f"{HEADER}A,X,7,1", "no relation “7”"),
        ("head,tail,relation,score,rank\nA,X,r,1,1\nB,X,r,1,", "line 3: no rank"),
    ],
)
def test_refusals_name_the_line_and_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@given(st.text("=+-@'\",;\t 北a😀", max_size=8).map(lambda text: printable(text).strip()))
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_cells_come_back_unchanged_and_are_never_formulas(tmp_path, cell):
    text = io.StringIO()
    write_table(text, [["id", "cell"], [1, cell]])
    [_, (_, written)] = csv.reader(text.getvalue().splitlines())
    assert not written.startswith(tuple("=+-@"))
    (tmp_path / "cells.csv").write_text(text.getvalue(), encoding="utf-8")
    assert [r.cells["cell"] for r in read_table(tmp_path / "cells.csv", ["id", "cell"])] == [cell]
