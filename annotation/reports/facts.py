"""The facts behind a study's items, and which of them the knowledge base has."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotation.judging.lists import Judged
from annotation.judging.models import Item, Study
from annotation.judging.wordings import claim_of
from annotation.reports.measures import Row

Triple = tuple[str, str, str]  # Head id, tail id, relation.


class Fact(NamedTuple):
    head_id: str
    tail_id: str
    relation: str
    head: str
    tail: str


def facts_by_task(study: Study) -> dict[int, Fact]:
    rows = study.tasks.values_list("pk", *(f"item__{name}" for name in Fact._fields))
    return {row[0]: Fact._make(row[1:]) for row in rows}


def known_facts(study: Study) -> dict[Triple, int]:
    """What any file of the corpus labels as a fact of a test pair, with the size of its bag."""
    corpus = study.corpus.open()
    sizes = corpus.test.bag_sizes
    return {
        (*corpus.test_pair_ids(pair), corpus.relations[relation]): int(sizes[pair])
        for pair, relation in corpus.known_test_facts.tolist()
    }


def new_facts(
    study: Study, tops: Mapping[str, Sequence[Judged]], facts: Mapping[int, Fact], most: int | None
) -> tuple[int, list[Row]]:
    """How many true facts the knowledge base lacks, and the `most` best ranked of them.

    Only the runs' top lists are read: they show the whole bag, which alone confirms a fact.
    """
    known = known_facts(study)
    ranks: dict[int, dict[str, int]] = defaultdict(dict)
    simulated = set()
    for run, top in tops.items():
        for rank, each in enumerate(top, 1):
            if each.right and facts[each.task][:3] not in known:
                ranks[each.task][run] = rank
                if each.simulated:
                    simulated.add(each.task)
    best_first = sorted(ranks, key=lambda task: min(ranks[task].values()))
    return len(ranks), [
        {
            "item": task,
            "claim": claim_of(study.guideline, Item(**facts[task]._asdict())),
            **facts[task]._asdict(),
            "ranks": ranks[task],
            "simulated": task in simulated,
        }
        for task in best_first[:most]
    ]
