import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from modeling.corpus.importing import read_corpus
from modeling.errors import InputError
from modeling.textfiles import MAX_LINE_LENGTH, printable
from tests.samples import mentions_of, read_rows, row, sentences_of

LIN = "m.1\tm.2\tada_lane\tleeds\t/people/born\tada_lane was born in leeds ."


def only_sentence(tmp_path, line):
    [sentence] = sentences_of(read_rows(tmp_path, test=[line]).corpus)
    return sentence


def with_offsets(body, head, tail):
    entities = {key: {"name": name, "pos": pos} for key, (name, pos) in (("h", head), ("t", tail))}
    return {**body, **entities, "relation": "r"}


@pytest.mark.parametrize(
    "line",
    [
        f"{LIN} ###END###",
        f"{LIN}\t###END###",
        f"{LIN} ###END### \t\t",
        LIN,
        f"{LIN}\tchecked",
        f"{LIN}\t###END###\tchecked",
        f"{LIN} ###END###".replace(" born ", "\tborn "),
        f"{LIN} ###END###".replace("\t", " "),
        f"{LIN} ###END###".replace("\t", ";"),
        LIN.replace("\t", ","),
        "\t".join(f'"{field}"' for field in f"{LIN} ###END###".split("\t")),
    ],
)
def test_lin_rows(tmp_path, line):
    corpus = read_rows(tmp_path, test=[line]).corpus
    assert sentences_of(corpus) == [
        {"text": "ada_lane was born in leeds .", "head": [0, 8], "tail": [21, 26]}
    ]
    assert corpus.test_pair_ids(0) == ("m.1", "m.2")
    assert corpus.relations == ["NA", "/people/born"]


def test_a_header_is_neither_a_row_nor_a_fact(tmp_path):
    header = "head id\ttail id\thead\ttail\trel\tSentence"
    summary = read_rows(tmp_path, test=[header, LIN.replace("/people/born", "label")]).summary
    assert (summary["test"]["facts"], summary["skipped"]) == (1, 0)


def test_given_offsets_win_over_an_earlier_mention(tmp_path):
    body = {"text": "Leeds, not Ada, says Ada left Leeds"}
    sentence = only_sentence(tmp_path, with_offsets(body, ("Ada", [21, 24]), ("Leeds", [0, 5])))
    assert (sentence["head"], sentence["tail"]) == ([21, 24], [0, 5])


@pytest.mark.parametrize(
    ("head", "tail"), [([0, 2], [4, 5]), ([0, 1], [4, 4]), (["0", "2"], [4.0, 5.0])]
)
def test_token_offsets_with_either_kind_of_end(tmp_path, head, tail):
    body = {"token": ["Ada", "Lane", "lives", "in", "Leeds", "."]}
    sentence = only_sentence(tmp_path, with_offsets(body, ("ada lane", head), ("leeds", tail)))
    assert sentence["text"] == "Ada Lane lives in Leeds ."
    assert mentions_of(sentence) == ("Ada Lane", "Leeds")


def test_chinese_tokens_are_joined_without_spaces(tmp_path):
    line = with_offsets({"token": list("李明住在北京20年。")}, ("李明", [0, 1]), ("北京", [4, 5]))
    corpus, summary, _ = read_rows(tmp_path, test=[line])
    assert sentences_of(corpus) == [{"text": "李明住在北京20年。", "head": [0, 2], "tail": [4, 6]}]
    assert summary["mentions"] == {"at the given offsets, read with inclusive ends": 1}


@pytest.mark.parametrize(
    ("text", "head", "tail", "spans"),
    [
        ("New York City lies in New York.", "New York", "New York City", ([22, 30], [0, 13])),
        ("Parish clerks love Paris, says Ada", "Ada", "Paris", ([31, 34], [19, 24])),
        ("Ada wrote. Much later Ada saw Leeds", "Ada", "Leeds", ([22, 25], [30, 35])),
        ("big_sky resort near BIG SKY", "big_sky_resort", "big_sky", ([0, 14], [20, 27])),
        ("Andrew_of_Perugia preached", "Andrew_of_Perugia", "Perugia", ([0, 17], [10, 17])),
        ("İstanbul’da Ada", "Ada", "istanbul", ([12, 15], [0, 8])),
        ("Zoe\u0308 saw Zoe in New\u00a0York", "Zoë", "New York", ([0, 4], [16, 24])),
        ("Zoe saw Zoe\u0308 in York", "Zoe", "York", ([0, 3], [16, 20])),
        ("李明住在北京", "李明", "北京", ([0, 2], [4, 6])),
    ],
)
def test_mentions_found_by_name(tmp_path, text, head, tail, spans):
    sentence = only_sentence(tmp_path, row(head, tail, text=text))
    assert (sentence["head"], sentence["tail"]) == spans


def test_token_spans_cover_the_mentions(tmp_path):
    corpus = read_rows(
        tmp_path, test=[row("Ada Lane", "北京", text="Ada Lane's trip到北京!")]
    ).corpus
    words = [corpus.words[index] for index in corpus.test.tokens]
    head_start, head_end, tail_start, tail_end = corpus.test.token_spans[0]
    assert words[head_start:head_end] == ["ada", "lane"]
    assert words[tail_start:tail_end] == ["北", "京"]


def test_a_list_of_labels_equals_a_row_for_each(tmp_path):
    listed = {**row("A", "B"), "anno_relation_list": ["r", "s"]}
    one = read_rows(tmp_path, test=[listed]).corpus
    assert one.relations == ["NA", "r", "s"]
    several = read_rows(tmp_path, test=[row("A", "B", "s"), row("A", "B", "r")]).corpus
    assert one.test.facts.tolist() == several.test.facts.tolist() == [[0, 1], [0, 2]]
    assert several.test.sentence_count == 1


any_text = st.text(st.characters(), max_size=12)
names = any_text.filter(lambda name: printable(name).strip())


@given(before=any_text, head=names, between=any_text, tail=names, after=any_text)
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_any_text_keeps_its_spans(tmp_path, before, head, between, tail, after):
    # The bars keep halves of a surrogate pair apart.
    before, head, between, tail, after = ("|".join(s) for s in (before, head, between, tail, after))
    text = "|".join([before, head, between, tail, after])
    start, tail_start = len(before) + 1, len(text) - len(after) - len(tail) - 1
    line = with_offsets(
        {"text": text},
        (head, [start, start + len(head)]),
        (tail, [tail_start, tail_start + len(tail)]),
    )
    assert mentions_of(only_sentence(tmp_path, line)) == (printable(head), printable(tail))


json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 9) | st.sampled_from(["", "a", "a b"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["pos", "name", "id"]), inner)
    ),
    max_leaves=6,
)


@given(st.dictionaries(st.sampled_from(["text", "token", "h", "t", "relation"]), json_values))
@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_a_malformed_row_is_read_or_skipped(tmp_path, changes):
    summary = read_rows(tmp_path, test=[row("C", "D"), row("a", "b") | changes]).summary
    assert summary["test"]["sentences"] + summary["skipped"] == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\n\nname,age\n", "line 3: no column named text, head, tail"),
        (b"\nAda lives in Leeds, as she has for years.\n", "line 2: .* no known corpus format"),
        (f"{LIN}\n{LIN}é".encode("latin-1"), "line 2: this is not UTF-8"),
        (LIN.encode("utf-16")[:-1], "not UTF-8"),
        (b'{"a":' * 100_000, "line 1: not a complete JSON object"),
        (b"x" * (MAX_LINE_LENGTH + 1), "line 1: a line may have at most"),
        (f"{LIN}\na\nb\n".encode(), "line 2: fewer than six.*2 of 3 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files_are_refused_with_the_cause(tmp_path, content, message):
    path = tmp_path / "test.txt"
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"test.txt.*{message}"):
        read_corpus(test=path)


def test_a_pipe_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="a folder or a pipe"):
        read_corpus(test=tmp_path / "pipe")


def test_offsets_in_the_wrong_unit_are_refused_and_aliases_are_not(tmp_path):
    body = {"text": "Ada left Leeds"}
    with pytest.raises(InputError, match="offsets miss"):
        only_sentence(tmp_path, with_offsets(body, ("Ada", [0, 1]), ("Leeds", [2, 3])))
    alias = only_sentence(tmp_path, with_offsets(body, ("Ada Lane", [0, 3]), ("Leeds", [9, 14])))
    assert mentions_of(alias) == ("Ada", "Leeds")


def test_offsets_that_drifted_past_an_emoji_are_moved_and_counted(tmp_path):
    drifted = with_offsets(
        {"text": "Ada 😀 Ada left Leeds ."}, ("Ada", [7, 10]), ("Leeds", [16, 21])
    )
    corpus, summary, _ = read_rows(tmp_path, test=[drifted, row("X", "Y")])
    assert (corpus.test.sentence(0)["head"], corpus.test.sentence(0)["tail"]) == ([6, 9], [15, 20])
    assert summary["mentions"]["by name, near given offsets that were off"] == 1


def test_joined_windows_files_read_like_a_clean_one(tmp_path):
    path = tmp_path / "windows.txt"
    path.write_bytes(f"{LIN} ###END###\r\n \r\n".encode("utf-8-sig") * 2)
    assert sentences_of(read_corpus(test=path).corpus) == [only_sentence(tmp_path, LIN)]
