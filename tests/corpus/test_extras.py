"""Label maps and pretrained word vectors."""

import gzip

import numpy as np
import pytest

from modeling.corpus import Corpus
from modeling.corpus.importing import read_corpus
from modeling.errors import InputError
from tests.samples import row, write_lines

VECTORS = {"Met": [9, 9], "met": [1, 2], "LEEDS": [3, -4.5], "Leeds": [9, 9], "absent": [9, 9]}
TEXT = "".join(f"{word} {x} {y}\n" for word, (x, y) in VECTORS.items())


def binary(separator):
    entries = (f"{w} ".encode() + np.float32(v).tobytes() + separator for w, v in VECTORS.items())
    return b"5 2\n" + b"".join(entries)


@pytest.fixture
def read(tmp_path):
    def read_with(role, content, labels=("born in", "NA")):
        (tmp_path / role).write_bytes(content.encode() if isinstance(content, str) else content)
        rows = [row(f"A{n}", "Leeds", label) for n, label in enumerate(labels)]
        return read_corpus(test=write_lines(tmp_path / "test", rows), **{role: tmp_path / role})

    return read_with


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        ('{"born in": 0, "NA": 1, "unused": 2}', ["born in", "NA"]),
        ('{"born in": 0, "NA": 1}', [0, "1"]),
        ('{"0": "born in", "1": "NA"}', [0, 1]),
        ('["born in", "NA"]', [0, 1]),
        ('[{"0": "born in"}, {"born in": 0}]', ["born in", "NA"]),
        ('{"P19": ["born in", "Where one was born."]}', ["P19", "NA"]),
        ("2\r\nNA 0\r\nborn in 1\r\n", ["born in", 0]),
        ("id;label\n0;NA\n1;born in", [1, 0]),
        ("P19\tborn in", ["P19"]),
        ("born in\n", ["born in"]),
    ],
)
def test_a_label_map_names_the_relations(read, content, labels):
    corpus = read("labels", content, labels).corpus
    assert corpus.relations == ["NA", "born in"]
    assert corpus.test.facts.tolist() == [[0, 1]]


def test_a_label_map_has_two_columns(read):
    assert read("labels", "r(a,b),1\nNA,0", [1, 0]).corpus.relations == ["NA", "r(a,b)"]
    assert read("labels", "in, at, by 1", [1]).corpus.relations == ["NA", "in, at, by"]
    with pytest.raises(InputError, match="line 2: a label map has two columns"):
        read("labels", ",relation,id\n0,NA,0\n1,born in,1", [1, 0])


def test_the_na_label_may_be_given_by_its_number(tmp_path):
    test = write_lines(tmp_path / "test", [row("A", "B", 0), row("C", "D", 1)])
    labels = write_lines(tmp_path / "labels", ["nil 0", "left 1"])
    assert read_corpus(test=test, labels=labels, na="0").summary["na_labels"] == ["nil"]


def test_a_label_outside_the_map_is_named_with_its_line_and_count(read):
    message = "test, line 2: the label “died” is not in labels. Rows with it: 2"
    with pytest.raises(InputError, match=message):
        read("labels", '{"NA": 0, "born": 1}', ["born", "died", "NA", "died"])


@pytest.mark.parametrize(
    "content",
    [TEXT, f"5 2\n{TEXT}", TEXT + ". . . 1 1\n", binary(b""), gzip.compress(binary(b"\n"))],
    ids=["glove", "word2vec", "spaced word", "binary", "packed binary"],
)
def test_vectors_are_pruned_to_the_corpus(read, tmp_path, content):
    imported = read("vectors", content)
    imported.corpus.save(tmp_path / "corpus")
    corpus = Corpus.open(tmp_path / "corpus")
    words, values = corpus.word_vectors
    assert [corpus.words[each] for each in words] == ["leeds", "met"]
    assert values.tolist() == [[3, -4.5], [1, 2]]
    assert imported.summary["word_vectors"]["share_of_tokens"] == 0.5


@pytest.mark.parametrize(
    ("role", "content", "message"),
    [
        ("vectors", "other 1 2\n", "a vector for no word"),
        ("vectors", "a 1 2\nmet 1\n", "line 2: this is not a word and its 2 numbers"),
        ("vectors", "met nan 1\n", "not finite"),
        ("vectors", "just some words\n", "line 1: this is not a word"),
        ("vectors", binary(b"")[:-3], "cut short at word 5"),
        ("vectors", "", "no word vectors"),
        ("labels", '{\n"a": 0,\n\n"b" 1}', "line 4: this is not one JSON"),
        ("labels", "\n", "lists no labels"),
    ],
)
def test_refusals(read, role, content, message):
    with pytest.raises(InputError, match=message):
        read(role, content)
