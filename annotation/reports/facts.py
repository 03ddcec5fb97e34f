"""The facts behind a study's items, and which of them the knowledge base has."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest

from annotation.judging.lists import Judged
from annotation.judging.models import Item, Study
from annotation.judging.wordings import claim_of
from annotation.reports.measures import Row

Triple = tuple[str, str, str]  # Head id, tail id, relation.
Fact = tuple[str, ...]  # Its triple, then the names of its head and tail.
_FIELDS = ("head_id", "tail_id", "relation", "head", "tail")


def facts_by_task(study: Study) -> dict[int, Fact]:
    rows = study.tasks.values_list("pk", *(f"item__{name}" for name in _FIELDS))
    return {row[0]: row[1:] for row in rows}


def known_facts(study: Study) -> dict[Triple, int]:
    """What any file labels as a fact of a pair in the study's split, with the size of its bag."""
    corpus = study.corpus.open()
    split, facts = corpus.test, corpus.known_test_facts
    if study.kind == Study.Kind.TRAINING:
        split, facts = corpus.train, corpus.train.facts
    sizes = split.bag_sizes
    return {
        (*corpus.pair_ids(split, pair), corpus.relations[relation]): int(sizes[pair])
        for pair, relation in facts.tolist()
    }


def new_facts(
    study: Study, tops: Mapping[str, Sequence[Judged]], facts: Mapping[int, Fact], most: int | None
) -> tuple[int, list[Row]]:
    """How many true facts the knowledge base lacks, and the `most` best ranked of them.

    Only the runs' top lists are read: they show the whole bag, which alone confirms a fact.
    """
    known = known_facts(study) if tops else {}
    confirmed = [
        each for each in by_best_rank(tops) if each.right and facts[each.task][:3] not in known
    ]
    return len(confirmed), described(study, confirmed[:most], tops, facts)


def by_best_rank(tops: Mapping[str, Sequence[Judged]]) -> list[Judged]:
    """Each task once."""
    in_order = (each for at_rank in zip_longest(*tops.values()) for each in at_rank if each)
    return list({each.task: each for each in in_order}.values())


def described(
    study: Study,
    chosen: Sequence[Judged],
    tops: Mapping[str, Sequence[Judged]],
    facts: Mapping[int, Fact],
) -> list[Row]:
    ranks: dict[int, dict[str, int]] = {each.task: {} for each in chosen}
    for run, top in tops.items():
        for rank, each in enumerate(top, 1):
            if each.task in ranks:
                ranks[each.task][run] = rank
    listed = []
    for each in chosen:
        fact = dict(zip(_FIELDS, facts[each.task], strict=True))
        claim = claim_of(study.guideline, Item(**fact))
        listed.append(
            {
                "item": each.task,
                "claim": claim,
                **fact,
                "simulated": each.simulated,
                "ranks": ranks[each.task],
            }
        )
    return listed
