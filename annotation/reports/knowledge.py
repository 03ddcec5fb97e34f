"""What the knowledge base has: whatever any file of the corpus labels as a fact."""

from annotation.judging.models import Study

Triple = tuple[str, str, str]  # Head id, tail id, relation.


def known_facts(study: Study) -> dict[Triple, int]:
    """The known facts of the test pairs, each with the number of sentences in its bag."""
    corpus = study.corpus.open()
    sizes = corpus.test.bag_sizes
    return {
        (*corpus.test_pair_ids(pair), corpus.relations[relation]): int(sizes[pair])
        for pair, relation in corpus.known_test_facts.tolist()
    }
