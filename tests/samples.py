"""Small corpora whose truth the tests know."""

import json
from pathlib import Path

import numpy as np
import pytest

from modeling.corpus.importing import read_corpus

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
needs_real_data = pytest.mark.skipif(
    not REAL_DATA.is_dir(), reason="the real corpora are not beside the checkout"
)


def row(head, tail, relation="NA", text=None):
    return {
        "text": text or f"{head} met {tail}.",
        "h": {"id": f"id:{head}", "name": head},
        "t": {"id": f"id:{tail}", "name": tail},
        "relation": relation,
    }


def write_lines(path, rows):
    lines = (each if isinstance(each, str) else json.dumps(each) for each in rows)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def write_files(folder, **files):
    return {role: write_lines(folder / f"{role}.txt", rows) for role, rows in files.items()}


def read_rows(folder, na=None, **files):
    return read_corpus(**write_files(folder, **files), na=na)


def sentences_of(corpus):
    return [corpus.test.sentence(index) for index in range(corpus.test.sentence_count)]


def statements_of(corpus):
    """The test split's text, head, tail and label, for each label of each sentence."""
    labelled = ((corpus.test.sentence(s), corpus.relations[r]) for s, r in corpus.test.labels)
    return sorted((each["text"], *mentions_of(each), label) for each, label in labelled)


def mentions_of(sentence):
    return tuple(sentence["text"][slice(*sentence[role])] for role in ("head", "tail"))


def births(numbers):
    """Person n has two sentences. One says "born" unless n % 3 == 2. Even n are labelled so."""
    return [
        row(f"Person{n}", f"Town{n}", "NA" if n % 2 else "born_in", f"Person{n} {verb} Town{n}.")
        for n in numbers
        for verb in ("visited", "wrote about" if n % 3 == 2 else "was born in")
    ]


def is_birth(text):
    return "was born in" in text


def scores_in_order(corpus, people):
    """Log-probabilities that rank these people's births first, and the others' after them."""
    scores = np.zeros((corpus.test.pair_count, corpus.trained_relations), dtype=np.float32)
    for pair in range(corpus.test.pair_count):
        n = int(corpus.test_pair_names(pair)[0].removeprefix("Person"))
        scores[pair, 1] = -0.01 * (people.index(n) if n in people else len(people) + n) - 0.01
    return scores
