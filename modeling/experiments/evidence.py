"""A run's top predictions as the run page lists them."""

from typing import Any

from modeling.results import Results

MOST_SENTENCES_SHOWN = 20


def predictions_at(results: Results, start: int, stop: int) -> list[dict[str, Any]]:
    rows = []
    for candidate in results.top(stop - start, skip=start):
        bag = results.evidence(candidate.pair, candidate.relation)
        head, tail = results.corpus.test_pair_names(candidate.pair)
        sentences = [
            (results.corpus.test.sentence(each), decision.name)
            for each, decision in bag[:MOST_SENTENCES_SHOWN]
        ]
        rows.append(
            candidate._asdict()
            | {"head": head, "tail": tail, "sentences": sentences, "bag_size": len(bag)}
        )
    return rows
