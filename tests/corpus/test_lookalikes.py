"""Files that look like one format and are another, or that a tool changed on the way."""

import json

import pytest

from modeling.columns import parse_choice
from modeling.corpus.importing import read_corpus
from modeling.corpus.preview import ROWS_READ, choosable_columns, preview
from modeling.errors import InputError
from tests.samples import row, statements_of

EXPECTED = [("Ada left Leeds.", "Ada", "Leeds", "left"), ("Bo saw York.", "Bo", "York", "NA")]
NUMBERS = "text=1,head=2,tail=3,relation=4"
NAN = float("nan")


def each(pattern, separator="\t"):
    """A line for each expected row. The pattern's cells are divided by bars."""
    lines = (
        pattern.format(n=n, text=text, h=h, t=t, label=label, marked=marks(text, h, t))
        for n, (text, h, t, label) in enumerate(EXPECTED)
    )
    return "\n".join(lines).replace("|", separator) + "\n"


def marks(text, first, second):
    return text.replace(first, f"<e1>{first}</e1>").replace(second, f"<e2>{second}</e2>")


def titles(line, separator="\t"):
    return separator.join(line.split()) + "\n"


def json_lines(*rows):
    return "\n".join(map(json.dumps, rows))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file"


@pytest.fixture
def read(path):
    def read_file(content, columns=""):
        path.write_text(content, encoding="utf-8")
        return read_corpus(test=path, columns=parse_choice(columns))

    return read_file


LIN = "a{n}|b{n}|{h}|{t}|{label}|{text} ###END###"
ALIKE = {
    "Lin under a header in another order": (
        titles("tail_id head_id tail head relation sentence")
        + each("b{n}|a{n}|{t}|{h}|{label}|{text} ###END###"),
        "",
    ),
    "Lin under numbers": (titles("0 1 2 3 4 5") + each(LIN), ""),
    **{
        f"Lin under {header}": (titles(f"{header} relation sentence") + each(LIN), "")
        for header in ("e1 e2 e1_name e2_name", "h t head tail", "head tail word1 word2")
    },
    "a table as wide as Lin's": (
        titles("head tail a b relation text") + each("{h}|{t}|PER|LOC|{label}|{text}"),
        "",
    ),
    "SemEval with other ids": (each('s{n}|"{marked}"\n{label}'), ""),
    "marks between an id and a label": (each("s{n}|{marked}|{label}"), ""),
    "one very long line of JSON": (
        json.dumps([row(h, t, r, text) | {"x": " " * 600_000} for text, h, t, r in EXPECTED]),
        "",
    ),
    "Lin with marks": (each("a{n}|b{n}|{h}|{t}|{label}|{marked}"), ""),
    "Lin beside another file's columns": (each(LIN), "text=Satz"),
    "numbers, and a header": (titles("a b c d") + each("{text}|{h}|{t}|{label}"), NUMBERS),
    "numbers, and a title": ("Mine\n" + each("{text}|{h}|{t}|{label}", ","), NUMBERS),
    "numbers, and a sparse first row": (
        "Ada left Leeds.,Ada,Leeds,left,,,,\nBo saw York.,Bo,York,NA,a,b,c,d",
        NUMBERS,
    ),
    "marks among other columns": (each("{n}|{marked}|{h}|{t}|{label}"), "text=2,relation=5"),
    "marks in the other order": (
        titles("text head tail relation")
        + "\n".join(f"{marks(text, t, h)}\t{h}\t{t}\t{label}" for text, h, t, label in EXPECTED),
        "",
    ),
    "marks and a label as CSV": (each('"{marked}",{label}'), ""),
    "SemEval through a spreadsheet": (each('{n};{marked}\n{label};\n"Comment: a; b";\n;'), ""),
    "lists of labels": (
        titles("text head tail relation") + each("{text}|{h}|{t}|['{label}']"),
        "",
    ),
    "an empty list of annotations": (
        json_lines(
            row("Ada", "Leeds", "NA", "Ada left Leeds.") | {"anno_relation_list": ["left"]},
            row("Bo", "York", "left", "Bo saw York.") | {"anno_relation_list": []},
            row("Bo", "York", "NA", "Bo saw York."),
        ),
        "",
    ),
    "records beside a version": (
        json.dumps({"data": [row(h, t, r, text) for text, h, t, r in EXPECTED], "version": "1"}),
        "",
    ),
    "records that begin with a list": (
        json_lines(*({"tags": [], **dict(zip("abcd", its, strict=True))} for its in EXPECTED)),
        "text=a,head=b,tail=c,relation=d",
    ),
}


@pytest.mark.parametrize("case", ALIKE)
def test_it_is_read_for_what_it_is(read, case):
    corpus, summary, _ = read(*ALIKE[case])
    assert statements_of(corpus) == EXPECTED
    assert (corpus.relations, summary["test"]["facts"]) == (["NA", "left"], 1)


REFUSED = {
    "no column named head, tail": titles("id doc a b types sentence relation")
    + each("{n}|d|{h}|{t}|PER|{text}|{label}"),
    "no column named text": each("{n}|{marked}|{h}|{t}|{label}"),
    "both “train” and “test”": json.dumps({"train": [row("A", "B")], "test": [row("C", "D")]}),
    "end one letter before": json_lines(
        {"text": "Ada left Leeds.", "h": {"pos": [0, 2]}, "t": {"pos": [9, 13]}, "relation": "r"}
    ),
    "runs on into the label": "head,tail,text,relation\nAda,Ur,Ada saw Ur, but did not stay.",
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_would_be_a_guess_is_refused(read, message):
    with pytest.raises(InputError, match=message):
        read(REFUSED[message])


def test_what_pandas_makes_of_na_is_no_relation_and_no_id(read):
    rows = [
        {"text": text, "head": h, "tail": t, "head_id": NAN, "tail_id": "NA", "relation": label}
        for text, h, t, label in [EXPECTED[0], (*EXPECTED[1][:3], NAN)]
    ]
    corpus, summary, _ = read(json_lines(*rows))
    assert list(corpus.entity_ids) == ["Ada", "Bo", "Leeds", "York"]
    assert (summary["na_labels"], summary["test"]["facts"]) == (["nan"], 1)


def test_an_unmarked_sentence_is_not_taken_for_a_label(read):
    marked = each("{marked}|{label}")
    skipped = read(f"{marked}<e1>A</e1> met <e2>B</e2>.\n图灵在剑桥学习。").skipped
    assert [row.line for row in skipped] == [3, 4]


@pytest.mark.parametrize("past_the_end", [0, 1])
def test_tacred_with_either_kind_of_end(read, past_the_end):
    record = {"token": "Ada Lane left New Leeds .".split(), "relation": "left", "subj_start": 0}
    record |= {"subj_end": 1 + past_the_end, "obj_start": 3, "obj_end": 4 + past_the_end}
    [statement] = statements_of(read(json.dumps([record] * 3)).corpus)
    assert statement[1:3] == ("Ada Lane", "New Leeds")


def test_long_names_and_particles_are_no_sign_of_other_offsets(read):
    record = {"token": "Tau protein causes Alzheimer disease .".split(), "relation": "r"}
    record |= {"subj_start": 0, "subj_end": 1, "obj_start": 3, "obj_end": 4}
    assert statements_of(read(json.dumps([record] * 9)).corpus)[0][1] == "Tau protein"
    record = {"text": "세종은 한글을 만들었다.", "h": {"pos": [0, 2]}, "t": {"pos": [4, 6]}}
    assert statements_of(read(json_lines(record | {"relation": "r"})).corpus)[0][1] == "세종"


def test_a_comma_in_a_sentence_does_not_begin_its_label(read):
    corpus = read('<e1>甲</e1>娶了<e2>乙</e2>,说"好",大家笑了\n夫妻').corpus
    assert statements_of(corpus) == [('甲娶了乙,说"好",大家笑了', "甲", "乙", "夫妻")]


def test_lists_of_labels_beside_a_given_na_label(path):
    rows = ["A met B,A,B,['Other']", "C met D,C,D,[]", "E met F,E,F,['r' 's']", "G H,G,H,NA"]
    path.write_text("\n".join(["text,head,tail,relation", *rows]))
    assert read_corpus(test=path, na="Other").corpus.relations == ["Other", "r", "s"]


def test_an_unusable_first_sentence_is_no_header(read):
    content = "text,head,tail,relation\nAl met Bo.,Al,Cy,met\n" + each(
        "{text}|{h}|{t}|{label}", ","
    )
    assert read(content).corpus.lost_test_facts == 1


def test_starts_may_count_from_one(read):
    corpus = read("text,head,tail,relation,head_start\nBo said Bo saw York,Bo,York,saw,1").corpus
    assert corpus.test.sentence(0)["head"] == [0, 2]


def test_documents_with_one_title_keep_their_own_entities(read):
    def document(*names):
        entities = [[{"name": n, "sent_id": 0, "pos": [at, at + 1]}] for at, n in enumerate(names)]
        return {"title": "News", "sents": [names], "vertexSet": entities, "labels": []}

    assert read(json.dumps([document("A", "B"), document("C", "D")])).corpus.test.pair_count == 4


def test_a_preview_counts_rows_and_leaves_a_long_file_to_the_import(path):
    triples = [["A", "r", "B"]] * 40 + [["A", "r", "Z"]] * 60
    path.write_text(json_lines(*[{"text": "A met B", "triple_list": triples}] * 100))
    seen = preview({"test": path}, None, {})
    [file] = seen.files
    assert file.usable + len(file.skipped) == ROWS_READ
    assert "unusable" in file.problem
    assert (seen.problems, seen.is_whole) == ([], False)


def test_every_files_titles_and_keys_can_be_chosen(tmp_path):
    files = {"train": "text,head,tail\nA met B,A,B", "test": '{"satz": "A met B", "wer": "A"}'}
    for role, content in files.items():
        (tmp_path / role).write_text(content)
    offered = choosable_columns({role: tmp_path / role for role in files})
    assert offered == (["text", "head", "tail", "satz", "wer"], 3)
