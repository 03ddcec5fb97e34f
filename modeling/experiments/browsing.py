"""What the corpus browser shows: the pairs that a search found, and one pair's bag."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from modeling.arrays import Array
from modeling.corpus import NA, Corpus, Split
from modeling.corpus.phrases import Phrase
from modeling.corpus.search import Hit
from modeling.errors import InputError
from modeling.experiments.exports import training_decisions
from modeling.experiments.models import Run
from modeling.predictions import Decision
from modeling.ranking import Place

SENTENCES_PER_HIT = 3
BEST_RELATIONS = 3  # Of each run, for one pair.


@dataclass(frozen=True)
class Bag:
    corpus: Corpus
    split_name: str
    pair: int

    @property
    def split(self) -> Split:
        split: Split = getattr(self.corpus, self.split_name)
        return split

    @property
    def sentences(self) -> range:
        return self.split.bag(self.pair)

    @property
    def names(self) -> dict[str, str]:
        head, tail = self.split.pairs[self.pair]
        return {"head": self.corpus.entity_names[head], "tail": self.corpus.entity_names[tail]}

    @property
    def ids(self) -> list[str]:
        return [self.corpus.entity_ids[entity] for entity in self.split.pairs[self.pair]]

    @cached_property
    def facts(self) -> list[str]:
        return self._relations(self.split.facts, self.pair)

    @property
    def labels(self) -> list[str]:
        return self.facts or self.labels_of(self.sentences.start)

    @property
    def suspect(self) -> bool:
        return bool(self.split.linked[self.pair]) and self.labels == [self.corpus.relations[NA]]

    def having(self, text: Phrase) -> Sequence[int]:
        if not text:
            return self.sentences
        sentences = np.asarray(self.sentences)
        return list(sentences[text.within(self.split.texts.take(sentences))])

    def shown(self, sentence: int, text: Phrase) -> dict[str, Any]:
        written = self.split.sentence(sentence)
        return {
            "number": sentence - self.sentences.start + 1,
            "sentence": written,
            "match": text.span_in(written["text"]) if text else None,
            "labels": self.labels_of(sentence),
        }

    def labels_of(self, sentence: int) -> list[str]:
        return self._relations(self.split.labels, sentence)

    def _relations(self, labels: Array, owner: int) -> list[str]:
        start, stop = (bisect_left(labels[:, 0], each) for each in (owner, owner + 1))
        return [self.corpus.relations[relation] for relation in labels[start:stop, 1]]


class Column(NamedTuple):
    """One run's selection for one relation, as in Table 3 of He et al."""

    relation: str
    decisions: Array  # [the bag's sentences]

    @property
    def positives(self) -> int:
        return int(np.count_nonzero(self.decisions != Decision.UNLABELED))


def hit_row(corpus: Corpus, hit: Hit, text: Phrase) -> dict[str, Any]:
    bag = Bag(corpus, hit.split, hit.pair)
    rows = [bag.shown(sentence, text) for sentence in hit.sentences[:SENTENCES_PER_HIT]]
    return {"bag": bag, "matching": len(hit.sentences), "rows": rows}


class Opinions:
    """What finished runs make of a bag, for the relations that matter to it or for all."""

    def __init__(self, bag: Bag, runs: Iterable[Run], *, asked: str, every_relation: bool) -> None:
        """`asked` is a relation to show in any case."""
        self.bag, self.asked, self.every_relation = bag, asked, every_relation
        self.places: dict[Run, dict[str, Place]] = {}
        self.selections: dict[Run, list[Column]] = {}
        self.problems: list[str] = []
        for run in runs:
            try:
                self._add(run)
            except InputError as error:
                self.problems.append(str(error))

    @property
    def score_rows(self) -> list[tuple[str, list[Place | None]]]:
        best = (relation for run in self.places for relation in self._best(run))
        return [
            (relation, [places.get(relation) for places in self.places.values()])
            for relation in dict.fromkeys([*self.bag.facts, *best])
        ]

    def decisions_on(self, sentence: int) -> list[str]:
        """For each column of each selecting run."""
        place = sentence - self.bag.sentences.start
        columns = chain.from_iterable(self.selections.values())
        return [Decision(column.decisions[place]).name.lower() for column in columns]

    def _add(self, run: Run) -> None:
        bag = self.bag
        if bag.split_name == "test":
            results = run.results()
            self.places[run] = results.ranking.of_pair(bag.pair)
            if results.decisions is not None:
                self._select(run, results.decisions[bag.sentences.start : bag.sentences.stop])
        elif bag.split_name == "train" and bag.facts and run.selects:
            self._select(run, training_decisions(run).of_bag(bag.sentences))

    def _select(self, run: Run, decisions: Array) -> None:
        """A runner-up gets a column only if something is selected for it."""
        trained = dict(zip(self.bag.corpus.relations, decisions.T, strict=False))
        best = [name for name in self._best(run) if name in trained]
        shown = [
            *self.bag.facts,
            *best[:1],
            *(name for name in best if name == self.asked or Decision.SELECTED in trained[name]),
            *(list(trained)[1:] if self.every_relation else ()),
        ]
        self.selections[run] = [
            Column(name, trained[name]) for name in dict.fromkeys(shown) if name in trained
        ]

    def _best(self, run: Run) -> list[str]:
        relations = list(self.places.get(run, ()))
        if self.every_relation:
            return relations
        return [
            name for n, name in enumerate(relations) if n < BEST_RELATIONS or name == self.asked
        ]
