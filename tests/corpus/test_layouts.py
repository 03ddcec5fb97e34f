"""One small corpus, in each format."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from modeling.corpus.importing import read_corpus
from modeling.errors import InputError
from modeling.jsonfiles import MAX_RECORD_LENGTH
from tests.samples import row, statements_of

ADA = ["Ada", "Lane", "left", "Leeds", "for", "York", "."]
TEXT = " ".join(ADA)
EXPECTED = [(TEXT, "Ada Lane", "Leeds", "left")]
RECORDS = {
    "OpenNRE JSON": {"token": ADA, "h": {"pos": [0, 2]}, "t": {"pos": [3, 4]}, "relation": "left"},
    "OpenNRE's older JSON": {
        "sentence": f"{TEXT} ###END###\n",
        "head": {"word": "Ada_Lane", "id": "m.1"},
        "tail": {"word": "leeds", "id": "m.2"},
        "relation": "left",
    },
    "TACRED JSON": {"token": ADA, "relation": "left"}
    | {"subj_start": 0, "subj_end": 1, "obj_start": 3, "obj_end": 3},
    "FewRel JSON": {"tokens": ADA, "relation": "left"}
    | {"h": ["ada lane", "Q1", [[0, 1]]], "t": ["leeds", "Q2", [[3]]]},
    "CasRel JSON": {"text": TEXT, "triple_list": [["Ada Lane", "left", "Leeds"]]},
    "JSON with named keys": {"Sentence": TEXT, "subject": "Ada Lane", "object": "Leeds"}
    | {"label": "left"},
}
CONTAINERS = {
    "lines": lambda rows: "\n".join(map(json.dumps, rows)),
    "lines with commas": lambda rows: ",\n".join(map(json.dumps, rows)),
    "Python's notation": lambda rows: "\n".join(map(repr, rows)),
    "array": json.dumps,
    "indented array": lambda rows: json.dumps(rows, indent=2),
    "a record a line": lambda rows: "[\n" + ",\n".join(map(json.dumps, rows)) + "\n]",
    "indented records": lambda rows: "\n".join(json.dumps(each, indent=2) for each in rows),
    "under a key": lambda rows: json.dumps({"data": rows}),
}
DOCUMENT = {
    "labels": [{"h": 0, "t": 1, "r": "left"}, {"h": 1, "t": 2, "r": "near"}],
    "title": "Ada",
    "sents": [["Ada", "Lane", "left", "Leeds"], ["York", "took", "Lane"]],
    "vertexSet": [
        [
            {"name": "Lane", "sent_id": 1, "pos": [2, 3]},
            {"name": "Ada Lane", "sent_id": 0, "pos": [0, 2]},
        ],
        [{"name": "Leeds", "sent_id": 0, "pos": [3, 4]}],
        [{"name": "York", "sent_id": 1, "pos": [0, 1]}],
    ],
}


@pytest.fixture
def read(tmp_path):
    def read_text(content, **options):
        (tmp_path / "file").write_text(content, encoding="utf-8")
        return read_corpus(test=tmp_path / "file", **options)

    return read_text


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("title", RECORDS)
def test_any_layout_in_any_container(read, title, container):
    corpus, summary, _ = read(CONTAINERS[container]([RECORDS[title]] * 2))
    assert statements_of(corpus) == EXPECTED
    assert (summary["test"]["format"], summary["test"]["sentences"]) == (title, 2)


def test_fewrel_takes_the_relation_from_the_key(read):
    record = {key: value for key, value in RECORDS["FewRel JSON"].items() if key != "relation"}
    assert statements_of(read(json.dumps({"unused": [], "left": [record]})).corpus) == EXPECTED


@pytest.mark.parametrize("container", ["lines", "array"])
def test_docred_gives_the_pairs_that_share_a_sentence(read, container):
    corpus, summary, skipped = read(CONTAINERS[container]([DOCUMENT]))
    assert statements_of(corpus) == [
        ("Ada Lane left Leeds", "Ada Lane", "Leeds", "left"),
        ("Ada Lane left Leeds", "Leeds", "Ada Lane", "NA"),
        ("York took Lane", "Lane", "York", "NA"),
        ("York took Lane", "York", "Lane", "NA"),
    ]
    assert list(corpus.entity_names) == ["Ada Lane", "Leeds", "York"]
    assert summary["test"]["facts"] == 1
    assert [each.content for each in skipped] == ["Ada: Leeds | near | York"]


@pytest.mark.parametrize(
    "content",
    [
        '7\t"<e1>Ada Lane</e1> left <e2>Leeds</e2> for York ."\r\nleft\r\nComment: no.\r\n\r\n',
        '0\t" <e1> Ada Lane </e1> left <e2> Leeds </e2> for York . "\nleft\n\n\n',
        "left\t<e1>Ada Lane</e1> left <e2>Leeds</e2> for York .",
        "<E1>Ada Lane</E1> left <e2>Leeds</e2> for York .\tleft",
        "sentence,label\n<e1>Ada Lane</e1> left <e2>Leeds</e2> for York .,left",
    ],
)
def test_marked_sentences(read, content):
    assert statements_of(read(content).corpus) == EXPECTED


def test_semeval_keeps_the_direction_and_skips_what_is_broken(read):
    corpus, _, skipped = read(
        '1\t"The <e2>fire</e2> made <e1>smoke</e1>."\nCause-Effect(e2,e1)\nComment:\n\n'
        '2\t"No marks."\nOther\nComment:\n\n'
        '3\t"A <e1>cat</e1>, a <e2>mat</e2>."\nOther\n'
    )
    assert statements_of(corpus) == [
        ("A cat, a mat.", "cat", "mat", "Other"),
        ("The fire made smoke.", "smoke", "fire", "Cause-Effect(e2,e1)"),
    ]
    assert [each.line for each in skipped] == [5]


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        ("In 1990, Lane left Leeds", "Lane"),
        ("Then Quill Lane left Leeds", "Quill Lane"),
        ("So Bob Lane left Leeds", None),
        ("With a Quill she left Leeds", None),
    ],
)
def test_the_older_layout_finds_a_shortened_name(read, text, mention):
    other = RECORDS["OpenNRE's older JSON"]
    record = other | {"sentence": text, "head": {"word": "Ada Quill Lane"}}
    found = {each[0]: each[1] for each in statements_of(read(json.dumps([other, record])).corpus)}
    assert found.get(text) == mention


def test_a_line_is_only_ever_data(read, tmp_path):
    code = f"{{'text': open({str(tmp_path / 'made')!r}, 'w')}}"
    assert [each.line for each in read(f"{row('A', 'B')}\n{code}").skipped] == [2]
    assert not (tmp_path / "made").exists()


def test_a_long_array_is_read_across_its_pieces(read):
    padding = "x" * (MAX_RECORD_LENGTH // 3)
    rows = [row(f"A{n}", "B") | {"notes": padding} for n in range(10)]
    rows[8]["text"] = "nobody"
    _, summary, skipped = read(CONTAINERS["a record a line"](rows))
    assert (summary["test"]["sentences"], [each.line for each in skipped]) == (9, [10])


GOOD = json.dumps(row("A", "B"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[]", "has no rows"),
        (f"My data\n[{GOOD}]", "has text above its JSON"),
        (f"[\n{GOOD},\n{GOOD}", "line 3: the JSON is broken or cut short"),
        (f'[\n{GOOD},\n{{"text": oops}}]', "line 3: the JSON is broken.*oops"),
        (f"[\n{GOOD},\n{'[' * 100_000}", "line 3: .*Nested too deeply"),
        (f'[{GOOD},\n{{"text": "{"x" * 4 * MAX_RECORD_LENGTH}"}}]', "line 2: a record may have"),
        ('[{"a": 1, "b": 2}]', "line 1: no known corpus format has the keys a, b"),
    ],
    ids=lambda value: value[:40],
)
def test_broken_json_is_refused_with_its_line(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 8)
    | st.floats()
    | st.sampled_from(["", " ", "Ada"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("name"), inner),
    max_leaves=5,
)


@st.composite
def damaged(draw, value):
    """The value with one part, at any depth, replaced."""
    if not (value and isinstance(value, dict | list)) or draw(st.integers(0, 4)) == 4:
        return draw(values)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy = value.copy()
    copy[key] = draw(damaged(value[key]))
    return copy


@pytest.mark.parametrize("record", [*RECORDS.values(), DOCUMENT], ids=[*RECORDS, "DocRED"])
@given(data=st.data())
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_a_damaged_record_never_costs_the_others(read, record, data):
    intact = set(statements_of(read(json.dumps([record])).corpus))
    mixed = read(json.dumps([record, record, record, data.draw(damaged(record))]))
    assert intact <= set(statements_of(mixed.corpus))
