"""Turning rows in file order into splits ordered by content."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from modeling.arrays import Array, Strings, offsets_of, take_rows
from modeling.corpus.descriptions import are_linked
from modeling.corpus.rows import Pair, Rows
from modeling.corpus.split import NA, Split, distinct_labels, hashes_of_pairs


@dataclass(frozen=True)
class Packer:
    entity_numbers: Mapping[str, int]
    entity_names: Mapping[str, str]
    descriptions: Mapping[str, str]
    relation_numbers: Mapping[str, int]

    def pack(self, rows: Rows, pairs: list[Pair]) -> Split:
        """The given pairs, each with its distinct sentences."""
        pair_of_number = np.full(len(rows.pair_numbers), -1)
        pair_of_number[[rows.pair_numbers[pair] for pair in pairs]] = np.arange(len(pairs))
        pair_of_row = pair_of_number[np.asarray(rows.pair)]
        character_spans = np.asarray(rows.character_spans).reshape(-1, 4)
        kept, sentence_of_row = _distinct(pair_of_row, np.asarray(rows.text_hash), character_spans)

        tokens, token_offsets = take_rows(
            np.asarray(rows.tokens), np.asarray(rows.token_offsets), kept
        )
        texts = Strings(np.asarray(rows.text), np.asarray(rows.text_offsets))
        entities = [self.entity_numbers[entity] for pair in pairs for entity in pair]
        described = [head in self.descriptions or tail in self.descriptions for head, tail in pairs]
        linked = [are_linked(*pair, self.descriptions, self.entity_names) for pair in pairs]
        return Split(
            pairs=np.array(entities, dtype=np.int32).reshape(-1, 2),
            pair_hashes=hashes_of_pairs(pairs),
            described=np.array(described, dtype=bool),
            linked=np.array(linked, dtype=bool),
            bag_offsets=offsets_of(np.bincount(pair_of_row[kept], minlength=len(pairs))),
            texts=texts.take(kept),
            character_spans=character_spans[kept],
            tokens=tokens,
            token_offsets=token_offsets,
            token_spans=np.asarray(rows.token_spans).reshape(-1, 4)[kept],
            labels=self._labels(rows, sentence_of_row),
            facts=self.facts([rows], pairs),
        )

    def facts(self, sources: Collection[Rows], pairs: list[Pair]) -> Array:
        """The (pair, relation) facts that these files state about the given pairs."""
        position = {pair: index for index, pair in enumerate(pairs)}
        stated = [
            (position.get(pair, -1), self.relation_numbers[label])
            for rows in sources
            for label, labelled in rows.pairs_by_label.items()
            if self.relation_numbers[label] != NA
            for pair in labelled
        ]
        return distinct_labels(*np.array(stated, dtype=np.int64).reshape(-1, 2).T)

    def _labels(self, rows: Rows, sentence_of_row: Array) -> Array:
        relations = np.array([self.relation_numbers[label] for label in rows.rows_by_label], int)
        groups = [np.asarray(group) for group in rows.rows_by_label.values()]
        labelled = np.concatenate([np.empty(0, int), *groups])
        return distinct_labels(
            sentence_of_row[labelled], np.repeat(relations, [len(group) for group in groups])
        )


def number_words_by_count(
    words: list[str], splits: Mapping[str, Split]
) -> tuple[Strings, Array, dict[str, Split]]:
    """The words by falling count outside the test split, those counts, and renumbered splits."""
    counts = np.zeros(len(words), dtype=np.int64)
    for name, split in splits.items():
        if name != "test":
            np.add.at(counts, split.tokens, 1)
    alphabetical = np.array(sorted(range(len(words)), key=words.__getitem__), dtype=np.int64)
    order = alphabetical[np.argsort(-counts[alphabetical], kind="stable")]
    new_numbers = np.argsort(order)
    renumbered = {name: split.with_words(new_numbers) for name, split in splits.items()}
    return Strings.of(words[index] for index in order), counts[order], renumbered


def _distinct(pair_of_row: Array, text_hashes: Array, spans: Array) -> tuple[Array, Array]:
    """One row for each distinct sentence of each kept pair, and every row's sentence or -1."""
    order = np.lexsort((*spans.T, text_hashes, pair_of_row))
    order = order[pair_of_row[order] >= 0]
    first = np.ones(len(order), dtype=bool)
    first[1:] = (np.diff(pair_of_row[order]) != 0) | (np.diff(text_hashes[order]) != 0)
    sentence_of_row = np.full(len(pair_of_row), -1)
    sentence_of_row[order] = np.cumsum(first) - 1
    return order[first], sentence_of_row
