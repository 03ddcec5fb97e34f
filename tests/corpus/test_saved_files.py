"""A corpus as people, spreadsheets and archivers save it."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from modeling import unpacking
from modeling.columns import parse_choice
from modeling.corpus.importing import read_corpus
from modeling.errors import InputError
from tests.samples import row, statements_of

CSV = 'text,head,tail,relation\n"Zoë, 李, left Leeds",Zoë,Leeds,left\nBo saw York,Bo,York,NA\n'
CELLS = [["Zoë, 李, left Leeds", "Zoë", "Leeds", "left"], ["Bo saw York", "Bo", "York", "NA"]]
EXPECTED = sorted(map(tuple, CELLS))
BODY = "".join("\t".join(cells) + "\n" for cells in CELLS)


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def tarred():
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("empty.csv"))
    return content.getvalue()


def workbook(rows):
    book, content = Workbook(), io.BytesIO()
    for cells in rows:
        book.active.append(cells)
    book.save(content)
    return content.getvalue()


@pytest.fixture
def read(tmp_path):
    def read_file(content, columns=""):
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_corpus(test=tmp_path / "file", columns=parse_choice(columns))

    return read_file


SAVED = {
    "plain": CSV,
    "windows": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": f"Sentence\tSubject\tObject\tLabel\n{BODY}".encode("utf-16"),
    "titled": f"My corpus;;;\n\nTEXT;Head;Tail;Relation\n;;;\n{BODY}".replace("\t", ";"),
    "joined": CSV + CSV,
    "gz": gzip.compress(CSV.encode()),
    "bz2": bz2.compress(CSV.encode()),
    "xz": lzma.compress(CSV.encode()),
    "zip": zipped(**{"data/": "", "data/a.csv": CSV, "__MACOSX/data/._a.csv": "\0"}),
    "xlsx": workbook([["My corpus"], [], ["Text", "Head", "Tail", "Relation"], *CELLS]),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_it_reads_like_the_clean_file(read, content):
    corpus, _, skipped = read(content)
    assert (statements_of(corpus), skipped) == (EXPECTED, [])


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        (f"A\tB, or C\tC\tD\n{BODY}", "text=a,head=B, or C,tail=C,relation=D"),
        (f"text\ttail\thead\trelation\n{BODY}", "head=tail,tail=head"),
        (f"text\ttail\tobject\trelation\n{BODY}", "head=tail"),
        (BODY, "text=1,head=2,tail=3,relation=4"),
        (workbook(CELLS), "text=1,head=2,tail=3,relation=4"),
        (
            json.dumps([dict(zip("abcd", c, strict=True)) for c in CELLS]),
            "text=a,head=b,tail=c,relation=d",
        ),
    ],
    ids=range(6),
)
def test_chosen_columns(read, content, columns):
    assert statements_of(read(content, columns).corpus) == EXPECTED


def test_ids_and_starts(read):
    header = "head,head id,Head start,tail,tail-id,text,relation\n"
    corpus = read(f"{header}Bo,Q1,0,York,Q2,Bo said Bo saw York,saw").corpus
    assert corpus.test_pair_ids(0) == ("Q1", "Q2")
    assert corpus.test.sentence(0)["head"] == [0, 2]


@pytest.mark.parametrize("texts", [['"Hi," A told B', "A met B"], ['"A told B', 'A left B"']])
def test_a_tab_file_need_not_quote(read, texts):
    content = "text\thead\ttail\trelation\n" + "".join(f"{text}\tA\tB\tr\n" for text in texts)
    assert sorted(read(content).corpus.test.texts) == texts


def test_a_row_with_a_stray_comma_is_skipped_and_no_fact(read):
    _, summary, [skipped] = read(CSV + "Al, too, left Ely,Al,Ely,left\n")
    assert (summary["test"]["facts"], skipped.line) == (1, 4)


REFUSED = {
    "holds 2 files .a, b.": (zipped(a=CSV, b=CSV), ""),
    "holds an archive": (tarred(), ""),
    "damaged or cut short": (gzip.compress(CSV.encode())[:-20], ""),
    "would unpack to more than": (bz2.compress(b"\n".join([b" " * 9999] * 2000)), ""),
    "line 1: “label” and “rel” could each be": ("text,head,tail,label,rel\n", ""),
    "line 1: no column named Kind": (CSV, "relation=Kind"),
    "“subject” is not a column to choose": (CSV, "subject=head"),
    "given once each": (CSV, "text"),
    "number of the column for tail": (BODY, "text=1,head=2"),
    "only 4 columns": (BODY, "text=1,head=2,tail=9"),
    "line 2: no relation label": ("text,head,tail\nA met B,A,B", ""),
}


@pytest.mark.parametrize("message", REFUSED)
def test_refusals(read, message):
    with pytest.raises(InputError, match=message):
        read(*REFUSED[message])


def test_the_size_limit_holds_packed_and_unpacked(read, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_BYTES", 500)
    with pytest.raises(InputError, match="is larger than"):
        read(CSV * 10)
    with pytest.raises(InputError, match="would unpack to more than"):
        read(gzip.compress(CSV.encode() * 10))


def test_progress_rises_through_a_file(tmp_path):
    rows = (json.dumps(row(f"A{n}", "B")) for n in range(2000))
    (tmp_path / "file").write_text("\n".join(rows))
    seen = []
    read_corpus(test=tmp_path / "file", on_progress=lambda _, fraction: seen.append(fraction))
    assert seen == sorted(seen)
    assert len(set(seen)) > 10
    assert (seen[0], seen[-1] < 1) == (0, True)


@given(st.sampled_from(list(SAVED)), st.floats(0, 1), st.integers(0, 9), st.binary(max_size=3))
@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_a_damaged_file_is_read_or_refused_by_name(read, kind, place, removed, inserted):
    content = SAVED[kind].encode() if isinstance(SAVED[kind], str) else SAVED[kind]
    at = int(place * len(content))
    try:
        outcome = read(content[:at] + inserted + content[at + removed :]).summary["test"]["format"]
    except InputError as error:
        outcome = str(error)
    assert outcome == "a table" or "file" in outcome
