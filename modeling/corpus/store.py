"""A whole corpus, and its folder of files."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from modeling.arrays import Array, ArrayFolder, Strings
from modeling.corpus.corrections import Corrections
from modeling.corpus.split import Split
from modeling.corpus.word_vectors import WordVectors

FORMAT_VERSION = 1
SPLITS = ("train", "dev", "test", "unlabeled")
_VECTORS, _DESCRIPTIONS = "word_vectors", "descriptions"


@dataclass(frozen=True)
class Corpus:
    """A split that was not given is empty. No pair is in two splits."""

    relations: list[str]  # NA, then those of the training split, then the others
    trained_relations: int  # NA included
    entity_ids: Strings
    entity_names: Strings
    words: Strings  # by falling count
    word_counts: Array  # outside the test split
    train: Split
    dev: Split
    test: Split
    unlabeled: Split
    lost_test_facts: int  # gold facts of pairs that have no usable sentence
    known_test_facts: Array  # [_, 2] (test pair, relation) that any file labels as a fact
    word_vectors: WordVectors | None = None  # Pretrained ones, if the user gave any.
    descriptions: Strings | None = None  # Likewise: how each entity's begins, or "".

    def pair_ids(self, split: Split, pair: int) -> tuple[str, str]:
        head, tail = split.pairs[pair]
        return self.entity_ids[head], self.entity_ids[tail]

    def pair_names(self, split: Split, pair: int) -> tuple[str, str]:
        head, tail = split.pairs[pair]
        return self.entity_names[head], self.entity_names[tail]

    def test_pair_ids(self, pair: int) -> tuple[str, str]:
        return self.pair_ids(self.test, pair)

    def test_pair_names(self, pair: int) -> tuple[str, str]:
        return self.pair_names(self.test, pair)

    def corrected(self, corrections: Corrections) -> Self:
        """A copy whose training labels are overridden. The other splits stay as they are."""
        return replace(self, train=corrections.applied_to(self.train))

    def save(self, path: Path) -> None:
        folder = ArrayFolder(path)
        columns = ("entity_ids", "entity_names", "words", "word_counts", "known_test_facts")
        folder.write({name: getattr(self, name) for name in columns})
        if self.word_vectors:
            ArrayFolder(path / _VECTORS).write(self.word_vectors._asdict())
        if self.descriptions:
            ArrayFolder(path / _DESCRIPTIONS).write({"texts": self.descriptions})
        for name in SPLITS:
            getattr(self, name).save(path / name)
        folder.write_header(
            "corpus",
            FORMAT_VERSION,
            relations=self.relations,
            trained_relations=self.trained_relations,
            lost_test_facts=self.lost_test_facts,
        )

    @classmethod
    def open(cls, path: Path) -> Self:
        folder = ArrayFolder(path)
        header = folder.header("corpus", FORMAT_VERSION)
        given = ArrayFolder(path / _VECTORS)
        vectors = (
            WordVectors(*map(given.array, WordVectors._fields)) if given.path.exists() else None
        )
        described = ArrayFolder(path / _DESCRIPTIONS)
        return cls(
            relations=header["relations"],
            trained_relations=header["trained_relations"],
            entity_ids=folder.strings("entity_ids"),
            entity_names=folder.strings("entity_names"),
            words=folder.strings("words"),
            word_counts=folder.array("word_counts"),
            lost_test_facts=header["lost_test_facts"],
            known_test_facts=folder.array("known_test_facts"),
            word_vectors=vectors,
            descriptions=described.strings("texts") if described.path.exists() else None,
            **{name: Split.open(path / name) for name in SPLITS},
        )
