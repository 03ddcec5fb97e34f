"""Which questions a study asks, and why. No database here."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, NamedTuple

import numpy as np

from annotation.judging.models import Entry, Item, Study
from modeling.arrays import Array
from modeling.corpus import NA, Corpus
from modeling.results import Results


class Question(NamedTuple):
    pair: int
    relation: str
    sentences: tuple[int, ...]


@dataclass(frozen=True)
class Reason:
    """An `Entry` to be."""

    question: Question
    role: Entry.Role
    fields: dict[str, Any] = field(default_factory=dict)


def reasons_for(
    study: Study, corpus: Corpus, runs: Mapping[int, Results], sample: int
) -> Iterator[Reason]:
    """`runs` is keyed by run id. `sample` is the size of each of a selector study's samples."""
    filtered = study.test_set == Study.TestSet.FILTERED
    new_only = study.scope == Study.Scope.NEW
    for run_id, results in runs.items():
        for top in results.top(study.top, filtered=filtered, new_only=new_only):
            fields = {
                "run_id": run_id,
                "rank": top.rank,
                "gold": top.gold,
                "tied_with_next": top.tied_with_next,
            }
            whole_bag = _whole_bag(corpus, top.pair, top.relation_name)
            yield Reason(whole_bag, Entry.Role.TOP, fields)
            if study.kind == Study.Kind.SELECTOR:
                selected = tuple(results.selected(top.pair, top.relation))
                yield Reason(whole_bag._replace(sentences=selected), Entry.Role.SELECTED, fields)
    if study.kind == Study.Kind.SELECTOR:
        yield from _samples(corpus, runs, sample, study.seed)


def item_for(corpus: Corpus, question: Question) -> Item:
    head_id, tail_id = corpus.test_pair_ids(question.pair)
    head, tail = corpus.test_pair_names(question.pair)
    sentences = [corpus.test_sentence(index) for index in question.sentences]
    content = json.dumps([head_id, tail_id, question.relation, sentences])
    return Item(
        key=sha256(content.encode()).hexdigest(),
        head_id=head_id,
        tail_id=tail_id,
        head=head,
        tail=tail,
        relation=question.relation,
        sentences=sentences,
    )


def _samples(corpus: Corpus, runs: Mapping[int, Results], size: int, seed: int) -> Iterator[Reason]:
    """The filter removes only NA pairs, so both test sets have the same samples."""
    test = corpus.test
    for sentence, relation in _sample(test.labels[test.labels[:, 1] != NA], size, [seed, 0]):
        pair = int(test.pairs_of(np.asarray(sentence)))
        question = Question(pair, corpus.relations[relation], (sentence,))
        yield Reason(question, Entry.Role.DISTANT_SENTENCE)
        for run_id, results in runs.items():
            decision = results.decision(sentence, relation)
            yield Reason(question, Entry.Role.DECISION, {"run_id": run_id, "decision": decision})
    for pair, relation in _sample(test.facts, size, [seed, 1]):
        yield Reason(_whole_bag(corpus, pair, corpus.relations[relation]), Entry.Role.DISTANT_FACT)


def _sample(rows: Array, size: int, seed: list[int]) -> list[list[int]]:
    # A prefix of one permutation, so that a larger sample can inherit all of a smaller one.
    drawn: list[list[int]] = np.random.default_rng(seed).permutation(rows)[:size].tolist()
    return drawn


def _whole_bag(corpus: Corpus, pair: int, relation: str) -> Question:
    return Question(pair, relation, tuple(corpus.test.bag(pair)))
