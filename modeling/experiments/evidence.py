"""A run's top predictions as the run page lists them."""

from typing import Any

from modeling.results import Results

PAGE_SIZE = 25
MOST_SENTENCES_SHOWN = 20


def prediction_page(results: Results, page: int) -> list[dict[str, Any]]:
    rows = []
    for candidate in results.top(PAGE_SIZE, skip=(page - 1) * PAGE_SIZE):
        bag = results.corpus.test.bag(candidate.pair)
        selected = results.selected(candidate.pair, candidate.relation)
        shown = list(dict.fromkeys([*selected, *bag]))[:MOST_SENTENCES_SHOWN]
        head, tail = results.corpus.test_pair_names(candidate.pair)
        sentences = [
            (results.corpus.test_sentence(each), results.decision(each, candidate.relation).name)
            for each in shown
        ]
        rows.append(
            candidate._asdict()
            | {"head": head, "tail": tail, "sentences": sentences, "bag_size": len(bag)}
        )
    return rows
