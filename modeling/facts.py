"""The facts that a model finds in new sentences, best first, each with its evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self, TypedDict, overload

import numpy as np

from modeling.arrays import Array, ArrayFolder, members_of, offsets_of
from modeling.corpus import NA, Corpus
from modeling.corpus.skipped import SkippedRow
from modeling.corpus.split import Sentence
from modeling.errors import InputError
from modeling.predictions import Decision, Predictions
from modeling.ranking import Ranking

FORMAT_VERSION = 1
LIKELY = 0.1
LISTED_BY_DEFAULT = (
    f"each pair's best relation, and any other that reaches {LIKELY} and outscores “no relation”"
)
_FACTS_AT_ONCE = 256
_DECISIONS = {each.value: each.name.lower() for each in Decision}


class Evidence(Sentence):
    weight: float
    decision: str | None  # "selected" or "fallback", if the method selects.


class Fact(TypedDict):
    head: str  # An id, as in a run's table of predictions.
    tail: str
    relation: str
    score: float
    rank: int
    head_name: str
    tail_name: str
    na_score: float  # That of "no relation" for the same pair.
    bag_size: int
    evidence: list[Evidence]  # The weightiest first.


@dataclass(frozen=True)
class Cutoff:
    """Which facts are listed. Without either limit, those in `LISTED_BY_DEFAULT`."""

    top: int | None = None
    min_score: float | None = None

    def __post_init__(self) -> None:
        if self.top is not None and self.top < 1:
            raise InputError("The number of top facts must be at least 1.")
        if self.min_score is not None and not 0 <= self.min_score <= 1:
            raise InputError("The minimum score must be from 0 to 1.")

    def apply(self, ranking: Ranking, predictions: Predictions) -> Ranking:
        if self.top is None and self.min_score is None:
            kept = ranking.scores >= LIKELY
            kept[kept] = ranking.scores[kept] > _na_scores(predictions, ranking.pairs[kept])
            kept[np.unique(ranking.pairs, return_index=True)[1]] = True
            return ranking.take(kept)
        return ranking.take(np.flatnonzero(ranking.scores >= (self.min_score or 0))[: self.top])


@dataclass(frozen=True, repr=False, eq=False)
class Facts(Sequence[Fact]):
    """Reads like a list, but is held as arrays: a fact is put together when it is asked for."""

    corpus: Corpus  # The sentences are its test split.
    ranking: Ranking
    predictions: Predictions
    weights: Array  # [sentences, relations]
    skipped: list[SkippedRow]
    guesses: dict[str, int]  # Rows, by the doubtful way in which their entities were found.

    def __len__(self) -> int:
        return len(self.ranking)

    def __iter__(self) -> Iterator[Fact]:
        for first in range(0, len(self), _FACTS_AT_ONCE):
            yield from self._at(np.arange(first, min(first + _FACTS_AT_ONCE, len(self))))

    @overload
    def __getitem__(self, places: int) -> Fact: ...
    @overload
    def __getitem__(self, places: slice) -> list[Fact]: ...
    def __getitem__(self, places: int | slice) -> Fact | list[Fact]:
        chosen = range(len(self))[places]
        facts = list(self._at(np.array(chosen, dtype=np.int64, ndmin=1)))
        return facts[0] if isinstance(chosen, int) else facts

    def __repr__(self) -> str:
        return f"<{self.describe()}>"

    @property
    def counts(self) -> dict[str, int]:
        return {
            "facts": len(self),
            "pairs": self.corpus.test.pair_count,
            "sentences": self.corpus.test.sentence_count,
            "skipped": len(self.skipped),
        }

    def describe(self) -> str:
        counts = ", ".join(f"{name}: {count:,}" for name, count in self.counts.items())
        guesses = (f" Rows with entities found {way}: {n:,}." for way, n in self.guesses.items())
        return f"{counts.capitalize()}.{''.join(guesses)}"

    def save(self, path: Path) -> None:
        for name in "corpus", "ranking", "predictions":
            getattr(self, name).save(path / name)
        folder = ArrayFolder(path)
        folder.write({"weights": self.weights})
        folder.write_header("facts", FORMAT_VERSION, skipped=self.skipped, guesses=self.guesses)

    @classmethod
    def open(cls, path: Path) -> Self:
        folder = ArrayFolder(path)
        header = folder.header("facts", FORMAT_VERSION)
        return cls(
            Corpus.open(path / "corpus"),
            Ranking.open(path / "ranking"),
            Predictions.open(path / "predictions"),
            folder.array("weights"),
            [SkippedRow(*row) for row in header["skipped"]],
            header["guesses"],
        )

    def _at(self, places: Array) -> Iterator[Fact]:
        corpus, ranking = self.corpus, self.ranking.take(places)
        offsets = corpus.test.bag_offsets
        sizes = offsets[ranking.pairs + 1] - offsets[ranking.pairs]
        na_scores = _na_scores(self.predictions, ranking.pairs)
        columns = places, corpus.test.pairs[ranking.pairs], ranking.relations, ranking.scores
        rows = zip(
            *(column.tolist() for column in (*columns, na_scores, sizes)),
            self._evidence(ranking, sizes),
            strict=True,
        )
        for place, (head, tail), relation, score, na_score, size, evidence in rows:
            yield {
                "head": corpus.entity_ids[head],
                "tail": corpus.entity_ids[tail],
                "relation": ranking.relation_names[relation],
                "score": score,
                "rank": place + 1,
                "head_name": corpus.entity_names[head],
                "tail_name": corpus.entity_names[tail],
                "na_score": na_score,
                "bag_size": size,
                "evidence": evidence,
            }

    def _evidence(self, ranking: Ranking, sizes: Array) -> Iterator[list[Evidence]]:
        """For each fact, its pair's sentences; of a method that selects, only those it kept.

        Where it kept none, the weightiest is the fallback.
        """
        split, decisions = self.corpus.test, self.predictions.decisions
        sentences = members_of(split.bag_offsets, ranking.pairs)
        owners = np.repeat(np.arange(len(ranking)), sizes)
        relations = ranking.relations[owners]
        weights = self.weights[sentences, relations]
        decided = np.full(len(sentences), -1)
        if decisions is not None:
            decided[:] = decisions[sentences, relations]
        order = np.lexsort((-weights, owners))
        kept = np.bincount(owners[decided != Decision.UNLABELED], minlength=len(ranking))
        decided[order[offsets_of(sizes)[:-1][kept == 0]]] = Decision.FALLBACK
        order = order[decided[order] != Decision.UNLABELED]
        rows = zip(*(each[order].tolist() for each in (sentences, weights, decided)), strict=True)
        for count in np.bincount(owners[order], minlength=len(ranking)).tolist():
            yield [
                {**split.sentence(sentence), "weight": weight, "decision": _DECISIONS.get(decision)}
                for sentence, weight, decision in islice(rows, count)
            ]


def _na_scores(predictions: Predictions, pairs: Array) -> Array:
    """At most what the best relation leaves: asked for NA, a model picks the idlest sentence."""
    scores = np.exp(predictions.scores[pairs], dtype=np.float64)
    best = np.delete(scores, NA, axis=1).max(axis=1, initial=0)
    capped: Array = np.minimum(scores[:, NA], 1 - best)
    return capped
