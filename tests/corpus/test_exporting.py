import ast
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.corpus.exporting import export
from modeling.corpus.importing import read_corpus
from modeling.errors import InputError
from modeling.predictions import Decision, TrainingDecisions
from tests.samples import read_rows, row

WORDS = st.text('ab_北京😀\u0301\u200d"\\{', min_size=1, max_size=3)
FILLING = st.text(st.characters() | st.sampled_from(" 😀\u0301北\n\u2028\ud800"), max_size=4)


@st.composite
def rows(draw):
    """Entities recur, under several names."""
    head, tail = draw(WORDS), draw(WORDS)
    before, between, after = (draw(FILLING) for _ in range(3))
    start = len(before + head + between)
    ids = draw(st.permutations(["Q1", "Q2", "Q😀"]))
    return {
        "text": before + head + between + tail + after,
        "h": {"id": ids[0], "name": head, "pos": [len(before), len(before + head)]},
        "t": {"id": ids[1], "name": tail, "pos": [start, start + len(tail)]},
        "anno_relation_list": draw(st.lists(st.sampled_from(["NA", "r", "关系"]), min_size=1)),
    }


def contents(corpus):
    split = corpus.test
    arrays = split.pairs, split.bag_offsets, split.character_spans, split.labels, split.facts
    strings = corpus.relations, corpus.entity_ids, corpus.entity_names, split.texts
    return [each.tolist() for each in arrays], [list(each) for each in strings]


def round_trip(folder, given_rows):
    corpus, path = read_rows(folder, test=given_rows).corpus, folder / "exported.jsonl"
    path.write_bytes(b"".join(export(corpus, "test")))
    assert contents(read_corpus(test=path).corpus) == contents(corpus)
    return path.read_text("utf-8").splitlines()


@settings(max_examples=60)
@given(st.lists(rows(), min_size=1, max_size=6))
def test_an_export_imports_as_the_same_corpus(tmp_path_factory, given_rows):
    for line in round_trip(tmp_path_factory.mktemp("trip"), given_rows):
        assert ast.literal_eval(line) == json.loads(line)  # OpenNRE uses `eval`.


def test_an_entity_keeps_its_name_where_sentences_call_it_otherwise(tmp_path):
    def naming(name, verb):
        given_row = row(name, "Leeds", "NA", f"{name} {verb} Leeds")
        return given_row | {"h": {"id": "Q1", "name": name}}

    aliases = [naming("Ada", "saw"), naming("Ada King", "left"), naming("Ada King", "likes")]
    heads = [json.loads(line)["h"] for line in round_trip(tmp_path, aliases)]
    assert heads.count({"id": "Q1", "name": "Ada", "pos": [0, 8], "mention": "Ada King"}) == 2


@pytest.fixture
def stored(tmp_path):
    return read_rows(
        tmp_path,
        train=[
            *(row("A", "B", label, f"A {verb} B") for label in "rs" for verb in ("one", "two")),
            row("A", "B", "NA", "A three B"),
            row("A", "C"),
            row("D", "E"),
        ],
        test=[row("A", "F"), row("G", "H")],
        unlabeled=[row("A", "I", "r")],
        descriptions=[{"name": "A", "description": "Knows B, C, F and I."}],
    ).corpus


def exported(corpus, split, **options):
    rows = export(corpus, split, **options)
    lines = [json.loads(line) for line in b"".join(rows).splitlines()]
    assert len(lines) == len(rows)
    return {f"{line['text']} {line['relation']}" for line in lines}


def test_the_filter_moves_linked_na_pairs_of_training_and_drops_those_of_testing(stored):
    whole = exported(stored, "train")
    assert len(whole) == 7
    assert exported(stored, "train", filtered=True) == whole - {"A met C. NA"}
    assert exported(stored, "test", filtered=True) == {"G met H. NA"}
    assert exported(stored, "unlabeled") == {"A met I. NA"}
    assert exported(stored, "unlabeled", filtered=True) == {"A met I. NA", "A met C. NA"}


def test_cleaning_keeps_each_labels_positive_sentences_and_all_na_rows(stored):
    bag = np.array(stored.train.bag(0))
    by_verb = {
        "one": [Decision.UNLABELED, Decision.SELECTED, Decision.UNLABELED],
        "two": [Decision.UNLABELED, Decision.UNLABELED, Decision.FALLBACK],
        "three": [Decision.UNLABELED, Decision.SELECTED, Decision.UNLABELED],
    }
    decisions = np.array([by_verb[stored.train.texts[each].split()[1]] for each in bag])
    selector = TrainingDecisions(bag, decisions)
    kept = {"A one B r", "A two B s", "A three B NA", "D met E. NA"}
    assert exported(stored, "train", selector=selector) == kept | {"A met C. NA"}
    assert exported(stored, "train", selector=selector, filtered=True) == kept


def test_no_relation_is_written_as_opennre_spells_it(tmp_path):
    corpus = read_rows(tmp_path, na="nil", test=[row("A", "B", "nil"), row("C", "D", "r")]).corpus
    assert exported(corpus, "test") == {"A met B. NA", "C met D. r"}


def test_an_export_that_would_mislead_is_refused(tmp_path):
    corpus = read_rows(tmp_path, test=[row("A", "B")]).corpus
    with pytest.raises(InputError, match="no descriptions"):
        export(corpus, "test", filtered=True)
    with pytest.raises(InputError, match="The train split has no sentences"):
        export(corpus, "train")
