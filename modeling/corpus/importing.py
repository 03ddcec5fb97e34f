"""From users' files to a corpus."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from modeling.arrays import Strings
from modeling.corpus.descriptions import read_descriptions
from modeling.corpus.labels import find_na_labels, order_relations
from modeling.corpus.packing import Packer, number_words_by_count
from modeling.corpus.rows import Inventory, Pair, Rows
from modeling.corpus.split import NA
from modeling.corpus.store import Corpus
from modeling.corpus.summary import summarise
from modeling.errors import InputError

MAX_RELATIONS = 1_000  # Each relation is queried against all, so the cost is their square.
_PRECEDENCE = ("test", "dev", "train", "unlabeled")  # A pair stays in the first that has it.

OnProgress = Callable[[str, float], None]  # The stage, and the share of all work that is done.


class ImportedCorpus(NamedTuple):
    corpus: Corpus
    summary: dict[str, Any]


def read_corpus(
    *,
    test: Path,
    train: Path | None = None,
    dev: Path | None = None,
    unlabeled: Path | None = None,
    descriptions: Path | None = None,
    na: str | None = None,
    columns: Mapping[str, str] | None = None,
    on_progress: OnProgress = lambda stage, fraction: None,
) -> ImportedCorpus:
    paths = {"test": test, "dev": dev, "train": train, "unlabeled": unlabeled}
    given = {name: path for name, path in paths.items() if path}
    inventory = Inventory()
    rows = {name: Rows(inventory, labelled=name != "unlabeled") for name in given}
    for done, (name, path) in enumerate(given.items()):
        on_progress(f"Reading {path.name}", done / (len(given) + 1))
        rows[name].read(path, columns)

    on_progress("Building bags", len(given) / (len(given) + 1))
    described = read_descriptions(descriptions, inventory.names) if descriptions else {}
    imported = assemble(rows, na=na, descriptions=described)
    if train and not imported.corpus.train.pair_count:
        raise InputError(f"Every pair in {train.name} is also a test or development pair.")
    return imported


def assemble(
    given: Mapping[str, Rows],
    *,
    na: str | None = None,
    descriptions: Mapping[str, str] | None = None,
) -> ImportedCorpus:
    """The corpus of these splits, which share one inventory. Descriptions are by entity id."""
    inventory = given["test"].inventory
    rows = {name: given.get(name, Rows(inventory, labelled=False)) for name in _PRECEDENCE}
    pairs = _pairs_without_overlap(rows)
    labels = {label for split in rows.values() for label in split.pairs_by_label}
    if len(labels) > MAX_RELATIONS:
        raise InputError(
            f"The files have {len(labels):,} different relation labels; the limit is "
            f"{MAX_RELATIONS:,}. Check the order of the columns."
        )
    na_labels = find_na_labels(labels, na)
    training_pairs = set(pairs["train"])
    trained = [label for label, its in rows["train"].pairs_by_label.items() if its & training_pairs]
    relations, trained_relations = order_relations(labels, trained, na_labels)

    entity_ids = sorted(inventory.names)
    packer = Packer(
        entity_numbers={entity: number for number, entity in enumerate(entity_ids)},
        entity_names=inventory.names,
        descriptions=descriptions or {},
        relation_numbers={label: number for number, label in enumerate(relations)}
        | dict.fromkeys(na_labels, NA),
    )
    words, word_counts, splits = number_words_by_count(
        list(inventory.words), {name: packer.pack(rows[name], pairs[name]) for name in rows}
    )
    gold = sum(
        len(its) for label, its in rows["test"].pairs_by_label.items() if label not in na_labels
    )
    corpus = Corpus(
        relations=relations,
        trained_relations=trained_relations,
        entity_ids=Strings.of(entity_ids),
        entity_names=Strings.of(inventory.names[entity] for entity in entity_ids),
        words=words,
        word_counts=word_counts,
        lost_test_facts=gold - len(splits["test"].facts),
        known_test_facts=packer.facts(rows.values(), pairs["test"]),
        **splits,
    )
    return ImportedCorpus(corpus, summarise(corpus, rows, pairs, na_labels))


def _pairs_without_overlap(rows: dict[str, Rows]) -> dict[str, list[Pair]]:
    taken: set[Pair] = set()
    pairs = {}
    for name, split in rows.items():
        pairs[name] = sorted(split.pair_numbers.keys() - taken)
        taken.update(split.pair_numbers, *split.pairs_by_label.values())
    return pairs
