"""Real files of each format, against a plain reading of them that shares no code with ours."""

import json
import re
from itertools import permutations

import numpy as np
import pytest

from modeling.corpus.importing import read_corpus
from modeling.corpus.label_maps import read_label_map
from modeling.corpus.word_vectors import read_word_vectors
from tests.samples import REAL_DATA, needs_real_data, statements_of

pytestmark = needs_real_data
FOLDER = REAL_DATA / "formats"


def squeezed(pieces):
    return "".join("".join(pieces).split())


def at(pieces, start, end):
    """A span as counted without spaces, so that it does not matter how tokens are joined."""
    return len(squeezed(pieces[:start])), len(squeezed(pieces[:end]))


def opennre(text, last=0):
    for each in map(json.loads, text.splitlines()):
        pieces = each.get("token") or each["text"]
        head, tail = (at(pieces, each[k]["pos"][0], each[k]["pos"][1] + last) for k in "ht")
        yield squeezed(pieces), head, tail, each["relation"]


def tacred(text):
    for each in json.loads(text):
        spans = (
            at(each["token"], each[f"{k}_start"], each[f"{k}_end"] + 1) for k in ("subj", "obj")
        )
        yield squeezed(each["token"]), *spans, each["relation"]


def fewrel(text):
    for relation, rows in json.loads(text).items():
        for each in rows:
            spans = (at(each["tokens"], each[k][2][0][0], each[k][2][0][-1] + 1) for k in "ht")
            yield squeezed(each["tokens"]), *spans, relation


def semeval(text):
    for sentence, label in re.findall(r'^\d+\t"(.*)"\n(.*)', text, re.MULTILINE):
        pieces = re.split(r"</?e[12]>", sentence)
        yield squeezed(pieces), at(pieces, 1, 2), at(pieces, 3, 4), label


def spans_of(split, relations):
    for index, relation in split.labels.tolist():
        text, head, tail = split.sentence(index).values()
        yield squeezed(text), at(text, *head), at(text, *tail), relations[relation]


@pytest.mark.parametrize(
    ("name", "oracle", "rows"),
    [
        ("opennre_text.jsonl", opennre, 100),
        ("opennre_tokens.txt", opennre, 200),
        ("opennre_no_entity_ids.txt", opennre, 100),
        ("opennre_chinese_inclusive_ends.txt", lambda text: opennre(text, last=1), 200),
        ("tacred.json", tacred, 20),
        ("fewrel.json", fewrel, 128),
        ("semeval.txt", semeval, 100),
    ],
)
def test_files_with_offsets(name, oracle, rows):
    corpus, summary, skipped = read_corpus(test=FOLDER / name)
    assert (summary["test"]["sentences"], skipped) == (rows, [])
    expected = set(oracle((FOLDER / name).read_text("utf-8")))
    assert set(spans_of(corpus.test, corpus.relations)) == expected


def test_casrel():
    rows = json.loads((FOLDER / "casrel_triples.json").read_bytes())
    expected = {(each["text"], h, t, r) for each in rows for h, r, t in each["triple_list"]}
    corpus, summary, _ = read_corpus(test=FOLDER / "casrel_triples.json")
    assert set(statements_of(corpus)) == expected
    assert summary["test"]["facts"] == len({each[1:] for each in expected})


def test_docred():
    allowed, rows, facts, labelled = set(), set(), set(), 0
    for each in json.loads((FOLDER / "docred.json").read_bytes()):
        labelled += len(each["labels"])
        mentions = [(n, m) for n, vertex in enumerate(each["vertexSet"]) for m in vertex]
        for (h, head), (t, tail) in permutations(mentions, 2):
            if h != t and head["sent_id"] == tail["sent_id"] and head["pos"] != tail["pos"]:
                words = each["sents"][head["sent_id"]]
                own = {fact["r"] for fact in each["labels"] if (fact["h"], fact["t"]) == (h, t)}
                facts |= {(each["title"], h, t, relation) for relation in own}
                for relation in own or ["NA"]:
                    rows.add((each["title"], h, t, head["sent_id"], relation))
                    spans = at(words, *head["pos"]), at(words, *tail["pos"])
                    allowed.add((squeezed(words), *spans, relation))
    corpus, summary, skipped = read_corpus(test=FOLDER / "docred.json")
    assert set(spans_of(corpus.test, corpus.relations)) <= allowed
    assert (len(corpus.test.labels), summary["test"]["facts"]) == (len(rows), len(facts))
    assert len(skipped) == labelled - len(facts)


def test_the_older_array_whose_sentences_often_have_only_a_surname():
    rows = json.loads((FOLDER / "opennre_array.json").read_bytes())
    corpus, summary, skipped = read_corpus(test=FOLDER / "opennre_array.json")
    assert summary["test"]["sentences"] + len(skipped) == len(rows)
    assert summary["test"]["facts"] == len({(e["head"]["id"], e["tail"]["id"]) for e in rows})
    found = statements_of(corpus)
    for each in rows:
        head, tail = (each[key]["word"].lower() for key in ("head", "tail"))
        own = [
            (h, t) for text, h, t, r in found if (text, r) == (each["sentence"], each["relation"])
        ]
        if head in each["sentence"].lower() and tail in each["sentence"].lower():
            assert (head, tail) in [(h.lower(), t.lower()) for h, t in own]
    for index in range(corpus.test.sentence_count):
        text, *spans = corpus.test.sentence(index).values()
        names = corpus.test_pair_names(corpus.test.pairs_of(index))
        for span, name in zip(spans, names, strict=True):
            assert text[slice(*span)].lower() in name.lower()


def test_label_maps():
    ids = json.loads((FOLDER / "rel2id.json").read_bytes())
    listed = dict(map(str.split, (FOLDER / "relation2id.txt").read_text().splitlines()[1:]))
    for name, expected in ("rel2id.json", ids), ("relation2id.txt", listed):
        codes = tuple(map(str, expected.values()))
        assert read_label_map(FOLDER / name).translate(codes, 1) == tuple(expected)


def glove(content):
    rows = (line.split(" ") for line in content.decode().splitlines())
    return {word: np.array(values, np.float32) for word, *values in rows}


def word2vec(content):
    header, _, rest = content.partition(b"\n")
    count, size = map(int, header.split())
    rows = re.findall(rb"(?s)\n?([^ ]+) (.{%d})" % (4 * size), rest)
    assert len(rows) == count
    return {word.decode(): np.frombuffer(values, "<f4") for word, values in rows}


@pytest.mark.parametrize(
    ("name", "parse"), [("vectors_glove.txt", glove), ("vectors_word2vec.bin", word2vec)]
)
def test_vectors(name, parse):
    vectors = parse((FOLDER / name).read_bytes())
    expected = {word: values for word, values in vectors.items() if word == word.lower()}
    read = read_word_vectors(FOLDER / name, list(expected))
    np.testing.assert_array_equal(read.values, list(expected.values()))
