"""Which questions a study asks, and why. Nothing is stored here."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, NamedTuple

import numpy as np

from annotation.judging.models import Entry, Item, Study
from annotation.judging.verdicts import corrections_of, settled_elsewhere
from modeling.arrays import Array
from modeling.corpus import NA, Corpus, Split
from modeling.corpus.split import Sentence, is_among
from modeling.doubts import doubted_facts
from modeling.experiments.models import Run
from modeling.predictions import Decision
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


@dataclass(frozen=True)
class Plan:
    runs: Sequence[Run]
    reasons: list[Reason]
    items: dict[Question, Item]


def plan_for(study: Study, runs: Sequence[Run], sample: int) -> Plan:
    """`sample` is the size of each of a selector study's samples."""
    corpus = study.corpus.open()
    if study.kind == Study.Kind.TRAINING:
        split, reasons = corpus.train, list(_doubts(study, corpus, runs))
    else:
        results = {run.pk: run.results() for run in runs}
        split, reasons = corpus.test, list(_reasons(study, corpus, results, sample))
    questions = {reason.question for reason in reasons}
    return Plan(runs, reasons, {each: _item(corpus, split, each) for each in questions})


def new_item(
    ids: tuple[str, str], names: tuple[str, str], relation: str, sentences: list[Sentence]
) -> Item:
    content = json.dumps([*ids, relation, sentences])
    return Item(
        key=sha256(content.encode()).hexdigest(),
        head_id=ids[0],
        tail_id=ids[1],
        head=names[0],
        tail=names[1],
        relation=relation,
        sentences=sentences,
    )


def _reasons(
    study: Study, corpus: Corpus, runs: Mapping[int, Results], sample: int
) -> Iterator[Reason]:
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
            whole_bag = _whole_bag(corpus.test, top.pair, top.relation_name)
            yield Reason(whole_bag, Entry.Role.TOP, fields)
            if study.kind == Study.Kind.SELECTOR:
                yield _on_selected(whole_bag, results.selected(top.pair, top.relation), fields)
    if study.kind == Study.Kind.SELECTOR:
        yield from _samples(corpus, runs, sample, study.seed)


def _doubts(study: Study, corpus: Corpus, runs: Sequence[Run]) -> Iterator[Reason]:
    """What another kind of study would inherit is passed over, so each round asks anew.

    The study's own verdicts are not, or a run that joins late could share no settled item.
    """
    train = corpus.train
    settled = corrections_of(settled_elsewhere(study, train), corpus.relations)
    new_only = study.scope == Study.Scope.NEW
    for run in runs:
        top = doubted_facts(train, run.training_scores(), settled, new_only=new_only)[: study.top]
        labelled = is_among(top, train.facts).tolist()
        for index, (pair, relation) in enumerate(top.tolist()):
            question = _whole_bag(train, pair, corpus.relations[relation])
            fields = {"run_id": run.pk, "rank": index + 1, "gold": labelled[index]}
            yield Reason(question, Entry.Role.DOUBT, fields)


def _on_selected(whole_bag: Question, selected: list[int], fields: dict[str, Any]) -> Reason:
    if not selected:  # There is nothing to ask, so the entry only keeps the fact's place.
        return Reason(whole_bag, Entry.Role.SELECTED, fields | {"decision": Decision.UNLABELED})
    return Reason(whole_bag._replace(sentences=tuple(selected)), Entry.Role.SELECTED, fields)


def _item(corpus: Corpus, split: Split, question: Question) -> Item:
    pair, relation, sentences = question
    ids, names = corpus.pair_ids(split, pair), corpus.pair_names(split, pair)
    return new_item(ids, names, relation, [split.sentence(index) for index in sentences])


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
        yield Reason(_whole_bag(test, pair, corpus.relations[relation]), Entry.Role.DISTANT_FACT)


def _sample(rows: Array, size: int, seed: list[int]) -> list[list[int]]:
    # A prefix of one permutation, so that a larger sample can inherit all of a smaller one.
    drawn: list[list[int]] = np.random.default_rng(seed).permutation(rows)[:size].tolist()
    return drawn


def _whole_bag(split: Split, pair: int, relation: str) -> Question:
    return Question(pair, relation, tuple(split.bag(pair)))
