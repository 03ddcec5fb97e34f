"""What all of a corpus's studies have settled about its facts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from django.db.models import Case, QuerySet, When

from annotation.judging.models import Study, Task, Verdict
from modeling.corpus import Split
from modeling.corpus.corrections import Corrections
from modeling.experiments.models import Corpus


class Settled(NamedTuple):
    """A verdict on a whole bag, which alone confirms or refutes a fact."""

    stated: bool
    simulated: bool
    guideline: int  # Its version.


Verdicts = dict[tuple[int, str], Settled]  # By pair and relation.


def studies_of(corpus: Corpus, *, training: bool) -> QuerySet[Study]:
    """Those that ask about its training pairs, or else about its test pairs."""
    chosen = corpus.studies.filter if training else corpus.studies.exclude
    return chosen(kind=Study.Kind.TRAINING)


def peers_of(study: Study) -> QuerySet[Study]:
    """The other studies of its split whose verdicts it may go by."""
    studies = studies_of(study.corpus, training=study.kind == Study.Kind.TRAINING)
    peers = studies.filter(guideline=study.guideline).exclude(pk=study.pk)
    return peers.none() if study.fresh else peers


def on_test_pairs(corpus: Corpus) -> Verdicts:
    return _verdicts(studies_of(corpus, training=False), corpus.open().test)


def on_training_pairs(corpus: Corpus) -> Verdicts:
    """No other kind of study is read, and no pair is looked up outside the training split."""
    return _verdicts(studies_of(corpus, training=True), corpus.open().train)


def settled_elsewhere(study: Study, split: Split) -> Verdicts:
    """By people in its peers, whether before it was opened or since."""
    verdicts = _verdicts(peers_of(study), split)
    return {fact: each for fact, each in verdicts.items() if not each.simulated}


def corrections_of(verdicts: Verdicts, relations: Sequence[str]) -> Corrections:
    numbers = {name: number for number, name in enumerate(relations)}
    facts = [(pair, numbers[relation]) for pair, relation in verdicts]
    return Corrections(
        np.array(facts, dtype=np.int32).reshape(-1, 2),
        np.array([each.stated for each in verdicts.values()], dtype=bool),
        np.array([each.simulated for each in verdicts.values()], dtype=bool),
    )


def _verdicts(studies: QuerySet[Study], split: Split) -> Verdicts:
    """People prevail over simulations, then the later guideline, then the later verdict.

    Check items are never settled, and an inherited verdict is only a copy of another.
    """
    rows = list(
        Task.objects.filter(study__in=studies, state=Task.State.SETTLED)
        .exclude(basis=Task.Basis.INHERITANCE)
        .order_by("-simulated", "study__guideline__version", "settled_at", "pk")
        .values_list(
            *("item__head_id", "item__tail_id", "item__relation"),
            # No other kind of study shows a part of a bag.
            Case(When(study__kind=Study.Kind.SELECTOR, then="item__sentences")),
            *("verdict", "simulated", "study__guideline__version"),
        )
    )
    verdicts = {}
    for pair, row in zip(split.find(row[:2] for row in rows).tolist(), rows, strict=True):
        _, _, relation, shown, verdict, simulated, version = row
        if pair >= 0 and (shown is None or len(shown) == len(split.bag(pair))):
            verdicts[pair, relation] = Settled(verdict == Verdict.YES, simulated, version)
    return verdicts
