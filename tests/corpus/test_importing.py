import json
import random

import pytest

from modeling.corpus import Corpus
from modeling.corpus.importing import read_corpus
from modeling.errors import InputError
from tests.samples import REAL_DATA, births, needs_real_data, read_rows, row


def test_counts(tmp_path):
    repeated = row("A", "B", "r")
    test = [repeated, repeated, row("A", "B", "s", "A saw B"), row("B", "A"), row("C", "D")]
    counts = read_rows(tmp_path, test=test).summary["test"]
    assert [counts[key] for key in ("sentences", "distinct_sentences", "pairs", "facts")] == [
        5,
        4,
        3,
        2,
    ]
    assert dict(counts["bag_sizes"]) == {
        "1": 2,
        "2": 1,
        "3–5": 0,
        "6–10": 0,
        "11–100": 0,
        "over 100": 0,
    }


def test_test_pairs_are_removed_from_every_other_split(tmp_path):
    leak = row("A", "B", "leaked", "A secretly met B")
    corpus, summary, _ = read_rows(
        tmp_path,
        test=[row("A", "B")],
        train=[leak, row("B", "A", "r"), row("E", "F", "r")],
        dev=[leak, row("E", "F", "r")],
        unlabeled=[leak, row("G", "H")],
    )
    assert [summary[split]["overlap_pairs"] for split in ("train", "dev", "unlabeled")] == [2, 1, 1]
    assert list(corpus.train.texts) == ["B met A."]
    assert corpus.relations[: corpus.trained_relations] == ["NA", "r"]
    assert corpus.word_counts[list(corpus.words).index("secretly")] == 0
    # The knowledge base has that fact all the same, so it is not a new one.
    assert corpus.known_test_facts.tolist() == [[0, corpus.relations.index("leaked")]]


def test_a_skipped_row_still_counts_as_gold(tmp_path):
    lost = row("C", "D", "r", "nobody is named here")
    corpus, summary, _ = read_rows(tmp_path, test=[row("A", "B", "r"), lost, row("E", "F")])
    assert (summary["test"]["facts"], corpus.lost_test_facts, corpus.test.pair_count) == (2, 1, 2)
    assert summary["skipped_rows"] == [
        {
            "file": "test.txt",
            "line": 2,
            "reason": "the sentence does not name the head",
            "content": "C | r | D | nobody is named here",
        }
    ]


def test_the_order_of_rows_changes_no_stored_byte(tmp_path):
    stored = []
    for seed in 0, 1:
        rows = {"train": births(range(20)), "test": births(range(20, 30))}
        for each in rows.values():
            random.Random(seed).shuffle(each)
        folder = tmp_path / str(seed)
        read_rows(tmp_path, **rows).corpus.save(folder)
        stored.append({p.relative_to(folder): p.read_bytes() for p in folder.rglob("*.*")})
    assert stored[0] == stored[1]


@pytest.mark.parametrize(
    ("labels", "given", "expected"),
    [
        (["a", "NA"], None, ["NA", "a"]),
        (["a", "no_relation"], None, ["no_relation", "a"]),
        (["A", "Other"], None, ["Other", "A"]),
        (["A", "None"], None, ["None", "A"]),
        (["Other", "na"], None, ["na", "Other"]),
        (["a", "nothing"], "nothing", ["nothing", "a"]),
        (["a"], None, ["NA", "a"]),
    ],
)
def test_na_comes_first_whatever_it_is_called(tmp_path, labels, given, expected):
    rows = [row(f"A{index}", "B", label) for index, label in enumerate(labels)]
    assert read_rows(tmp_path, test=rows, na=given).corpus.relations == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"test": [row("A", "B", "Other"), row("C", "D", "None")]}, "Give the NA label"),
        ({"test": [row("A", "B", "born"), row("C", "D", "Born")]}, "only in letter case"),
        ({"test": [row("A", "B")], "na": "nil"}, "No row has the label “nil”"),
        ({"test": [row("A", "B")], "train": [row("A", "B")]}, "also a test"),
        ({"test": [row("A", "B")], "descriptions": [{"id": "x", "description": "y"}]}, "no entity"),
        ({"test": [row("A", "B")], "descriptions": [{"id": "id:A"}]}, "line 1: a row needs"),
    ],
)
def test_refusals(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        read_rows(tmp_path, **options)


@pytest.mark.parametrize(
    ("tail", "descriptions", "linked"),
    [
        ("new_york", [{"id": "id:Ada", "description": "Born in New York."}], True),
        ("York", [{"id": "id:Ada", "description": "Born in Yorkshire."}], False),
        ("York", [{"name": "york", "description": "Home of ADA"}], True),
        ("York", [{"id": "id:Ada", "description": d} for d in ("From York", "A poet")], True),
        ("北京", [{"id": "id:Ada", "description": "生于北京市"}], True),
        ("York", ["Name;Description", "Ada;Lives in York"], True),
    ],
)
def test_a_description_links_a_pair_by_naming_the_other(tmp_path, tail, descriptions, linked):
    corpus = read_rows(tmp_path, test=[row("Ada", tail)], descriptions=descriptions).corpus
    assert corpus.test.suspect.tolist() == [linked]


def test_a_newer_format_is_refused(tmp_path):
    read_rows(tmp_path, test=[row("A", "B")]).corpus.save(tmp_path / "corpus")
    header = tmp_path / "corpus" / "corpus.json"
    header.write_text(json.dumps(json.loads(header.read_text()) | {"format_version": 99}))
    with pytest.raises(InputError, match="newer DSRE"):
        Corpus.open(tmp_path / "corpus")


@needs_real_data
def test_nyt_small_has_its_published_counts():
    files = {name: REAL_DATA / "nyt-small" / f"{name}.txt" for name in ("train", "test")}
    summary = read_corpus(**files).summary
    assert [summary["test"][key] for key in ("sentences", "pairs", "facts")] == [8199, 3475, 1950]
    assert (summary["train"]["pairs"], summary["train"]["overlap_pairs"]) == (3694 - 93, 93)
    assert summary["skipped"] == 0
