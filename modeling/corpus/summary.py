"""What an import found, as JSON for the corpus page and the command line."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from modeling.corpus.mentions import Found
from modeling.corpus.rows import Pair, Rows
from modeling.corpus.skipped import SkippedRow
from modeling.corpus.split import Split
from modeling.corpus.store import SPLITS, Corpus
from modeling.corpus.word_vectors import WordVectors

MOST_SKIPPED_ROWS_LISTED = 200
BAG_SIZE_BANDS = {"1": 1, "2": 2, "3–5": 3, "6–10": 6, "11–100": 11, "over 100": 101}


def summarise(
    corpus: Corpus,
    rows: Mapping[str, Rows],
    pairs: Mapping[str, list[Pair]],
    na_labels: list[str],
    skipped: Sequence[SkippedRow],
) -> dict[str, Any]:
    splits: dict[str, Split] = {name: getattr(corpus, name) for name in SPLITS}
    counts = {name: _counts(split, rows[name], pairs[name]) for name, split in splits.items()}
    counts["test"]["facts"] += corpus.lost_test_facts
    facts = {
        name: np.bincount(splits[name].facts[:, 1], minlength=len(corpus.relations)).tolist()
        for name in ("train", "dev", "test")
    }
    found = sum((split.found for split in rows.values()), Counter[Found]())
    return {
        **counts,
        "na_labels": na_labels,
        "relations": [
            {"name": relation, **{name: tally[number] for name, tally in facts.items()}}
            for number, relation in enumerate(corpus.relations[1:], 1)
        ],
        "mentions": {way.value: found[way] for way in Found if found[way]},
        "skipped": len(skipped),
        "skipped_reasons": dict(Counter(row.reason for row in skipped).most_common()),
        "skipped_rows": [row._asdict() for row in skipped[:MOST_SKIPPED_ROWS_LISTED]],
    }


def summarise_vectors(corpus: Corpus, vectors: WordVectors) -> dict[str, Any]:
    covered = np.zeros(len(corpus.words), dtype=bool)
    covered[vectors.words] = True
    tokens = [covered[getattr(corpus, name).tokens] for name in SPLITS]
    return {
        "size": vectors.values.shape[1],
        "words": len(vectors.words),
        "of_words": len(corpus.words),
        "share_of_tokens": float(np.concatenate(tokens).mean()),
    }


def _counts(split: Split, rows: Rows, pairs: list[Pair]) -> dict[str, Any]:
    kept_rows = int(np.isin(rows.pair, [rows.pair_numbers[pair] for pair in pairs]).sum())
    bands, _ = np.histogram(split.bag_sizes, bins=[*BAG_SIZE_BANDS.values(), np.inf])
    positive = split.positive
    return {
        "format": rows.format,
        "sentences": kept_rows,
        "distinct_sentences": split.sentence_count,
        "pairs": split.pair_count,
        "facts": len(split.facts),
        "positive_pairs": int(positive.sum()),
        "overlap_pairs": len(rows.pair_numbers) - len(pairs),
        "overlap_sentences": len(rows) - kept_rows,
        "skipped": len(rows.skipped),
        "bag_sizes": [
            [band, size] for band, size in zip(BAG_SIZE_BANDS, bands.tolist(), strict=True)
        ],
        "largest_bag": int(split.bag_sizes.max(initial=0)),
        "described_pairs": int(split.described.sum()),
        "linked_positive_pairs": int((split.linked & positive).sum()),
        "suspect_pairs": int(split.suspect.sum()),
    }
