"""The facts behind a study's items, and which of them the knowledge base has."""

from collections.abc import Mapping, Sequence
from itertools import islice, zip_longest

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
    confirmed = {
        each.task: each.simulated
        for at_rank in zip_longest(*tops.values())
        for each in at_rank
        if each and each.right and facts[each.task][:3] not in known
    }
    ranks: dict[int, dict[str, int]] = {task: {} for task in islice(confirmed, most)}
    for run, top in tops.items():
        for rank, each in enumerate(top, 1):
            if each.task in ranks:
                ranks[each.task][run] = rank
    listed = []
    for task in ranks:
        fact = dict(zip(_FIELDS, facts[task], strict=True))
        claim = claim_of(study.guideline, Item(**fact))
        listed.append(
            {
                "item": task,
                "claim": claim,
                **fact,
                "simulated": confirmed[task],
                "ranks": ranks[task],
            }
        )
    return len(confirmed), listed
