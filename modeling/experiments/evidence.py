"""A run's top predictions as the run page lists them."""

from typing import Any

from modeling.results import Results

MOST_SENTENCES_SHOWN = 20


def predictions_at(results: Results, start: int, stop: int) -> list[dict[str, Any]]:
    rows = []
    for candidate in results.top(stop - start, skip=start):
        bag = results.corpus.test.bag(candidate.pair)
        selected = results.selected(candidate.pair, candidate.relation)
        shown = list(dict.fromkeys([*selected, *bag]))[:MOST_SENTENCES_SHOWN]
        head, tail = results.corpus.test_pair_names(candidate.pair)
        sentences = [
            (results.corpus.test.sentence(each), results.decision(each, candidate.relation).name)
            for each in shown
        ]
        rows.append(
            candidate._asdict()
            | {"head": head, "tail": tail, "sentences": sentences, "bag_size": len(bag)}
        )
    return rows
