import random

from hypothesis import given
from hypothesis import strategies as st

from modeling.corpus.alignment import Options
from modeling.corpus.alignment.partition import partition
from tests.alignment.sources import (
    BIRTHS,
    HEADER,
    STORIES,
    rows_of,
    table,
)


def test_the_split_follows_the_seed_and_not_the_order_of_rows(build):
    shuffled = random.Random(0).sample
    again = build(shuffled(STORIES, 12), [HEADER, *shuffled(table(BIRTHS), 12)])
    tested = rows_of(build(), ["test"])
    assert rows_of(again, ["test"]) == tested != rows_of(build(seed=1), ["test"])
    assert {(row[0], row[2]) for row in tested} == {(row[2], row[0]) for row in tested}
    assert [again.summary[split]["facts"] for split in ("train", "dev", "test")] == [10, 0, 2]


def test_shares_hold_within_each_relation_and_only_train_loses_na_pairs():
    kinds = {("common",): 100, ("rare", "common"): 10, (): 200}
    relations = {(f"{n}", f"{its}"): its for its, size in kinds.items() for n in range(size)}
    splits = partition(relations, Options(train_na_share=0.5))
    for its, sizes in zip(kinds, [(70, 10, 20), (7, 1, 2), (70, 20, 40)], strict=True):
        drawn = [split for pair, split in splits.items() if relations[pair] == its]
        assert tuple(map(drawn.count, ("train", "dev", "test"))) == sizes


@given(st.lists(st.sets(st.sampled_from("abcdefgh"), min_size=1), min_size=2), st.integers(0, 9))
def test_any_two_facts_give_a_train_and_a_test_split(labels, seed):
    relations = {(f"{n}", "tail"): its for n, its in enumerate(labels)}
    splits = partition(relations, Options(seed=seed))
    assert splits.keys() == relations.keys()
    assert {"train", "test"} <= set(splits.values())


def test_sentences_that_test_and_train_share_are_counted(build):
    built = build("Ada saw Ur and Ely.", [HEADER, "Ada,saw,Ur", "Ada,saw,Ely"])
    assert built.summary["alignment"]["test_rows_with_a_training_sentence"] == 2
