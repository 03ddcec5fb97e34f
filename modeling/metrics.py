"""Held-out evaluation: a ranking against the knowledge base's facts."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from modeling.arrays import Array
from modeling.corpus import Corpus, Split
from modeling.corpus.corrections import Corrections
from modeling.ranking import Ranking

CUTOFFS = (100, 200, 300, 500)
POPULATIONS = {
    "full": "Full test set",
    "filtered": "Filtered test set",
    "several_sentences": "Pairs with several sentences",
}
_CURVE_POINTS = 300


def pr_auc(hits: Array, gold: int) -> float:
    """Trapezoids over every rank, with no point added at recall 0, as OpenNRE has it."""
    # Recall rises only at a hit, so no other rank adds any area.
    above = np.flatnonzero(hits)
    before = np.arange(len(above)) / above.clip(min=1)
    return float((before + _precision_at_hits(above))[above > 0].sum() / (2 * gold))


def _precision_at_hits(hit_ranks: Array) -> Array:
    """Ranks count from zero."""
    precision: Array = np.arange(1, len(hit_ranks) + 1) / (hit_ranks + 1)
    return precision


def split_auc(split: Split, relation_names: Sequence[str], log_probs: Array) -> float | None:
    """The PR-AUC of a score matrix, or None where the split has no facts to find."""
    if not len(split.facts):
        return None
    hits = Ranking.from_scores(split, relation_names, log_probs).among(split.facts)
    return pr_auc(hits, len(split.facts))


def evaluate(
    corpus: Corpus, ranking: Ranking, corrections: Corrections | None = None
) -> dict[str, dict[str, Any]]:
    """The held-out scores on each population of test pairs that the corpus has.

    Corrections change the gold facts, but not which pairs a population has.
    """
    test = corpus.test
    gold = corrections.facts_of(test) if corrections else test.facts
    populations = {"several_sentences": test.bag_sizes > 1}
    if test.described.any():
        populations["filtered"] = ~test.suspect
    hits = ranking.among(gold)

    def scores_of(part: Ranking, its_hits: Array, its_gold: Array, lost: int) -> dict[str, Any]:
        scores = _scores(part, its_hits, its_gold[:, 1], lost)
        if corrections:
            judged = part.take(slice(max(CUTOFFS))).among(corrections.facts)
            scores["judged_at"] = _shares_of_tops(judged)
        return scores

    results = {"full": scores_of(ranking, hits, gold, corpus.lost_test_facts)}
    for name, pairs in populations.items():
        inside = pairs[ranking.pairs]
        lost = corpus.lost_test_facts if name == "filtered" else 0
        results[name] = scores_of(ranking.take(inside), hits[inside], gold[pairs[gold[:, 0]]], lost)
    return results


def by_title(results: Mapping[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    return {title: results[key] for key, title in POPULATIONS.items() if key in results}


def _shares_of_tops(marked: Array) -> dict[str, float | None]:
    return {str(n): float(marked[:n].mean()) if len(marked) else None for n in CUTOFFS}


def _scores(ranking: Ranking, hits: Array, gold_relations: Array, lost: int) -> dict[str, Any]:
    gold = len(gold_relations) + lost
    scores: dict[str, Any] = {
        "predictions": len(hits),
        "gold": gold,
        "p_at": _shares_of_tops(hits),
        "mean_p": float(np.mean([hits[:n].mean() for n in CUTOFFS])) if len(hits) else None,
    }
    if not (gold and len(hits)):
        undefined = dict.fromkeys(("auc", "average_precision", "micro_f1", "macro_f1"))
        return scores | undefined | {"relations": [], "curve": {"recall": [], "precision": []}}

    hit_ranks = np.flatnonzero(hits)
    precision = _precision_at_hits(hit_ranks)
    per_relation = [
        _RelationList(ranking, hits, relation, int(count))
        for relation, count in zip(*np.unique(gold_relations, return_counts=True), strict=True)
    ]
    # F1 rises only at a hit, so the best cut-off is at one.
    cuts = hit_ranks + 1
    macro = sum((each.f1_at(cuts) for each in per_relation), np.zeros(len(cuts)))
    shown = np.unique(np.linspace(0, len(cuts), _CURVE_POINTS, dtype=int))[:-1]
    shown = np.union1d(shown, np.arange(len(cuts))[-1:])
    return scores | {
        "auc": pr_auc(hits, gold),
        "average_precision": float(precision.sum() / gold),
        "micro_f1": float((2 * np.arange(1, len(cuts) + 1) / (cuts + gold)).max(initial=0)),
        "macro_f1": float(macro.max(initial=0) / max(len(per_relation), 1)),
        "relations": [each.scores() for each in per_relation],
        "curve": {
            "recall": ((shown + 1) / gold).round(4).tolist(),
            "precision": precision[shown].round(4).tolist(),
        },
    }


class _RelationList:
    """The part of a ranking that predicts one relation."""

    def __init__(self, ranking: Ranking, hits: Array, relation: int, gold: int) -> None:
        self.name = ranking.relation_names[relation]
        self.gold = gold
        self.ranks = np.flatnonzero(ranking.relations == relation)
        self.hits = hits[self.ranks]

    def f1_at(self, cuts: Array) -> Array:
        """F1 when the whole ranking is cut after each of these many candidates."""
        found = np.searchsorted(self.ranks[self.hits], cuts)
        f1: Array = 2 * found / (np.searchsorted(self.ranks, cuts) + self.gold)
        return f1

    def scores(self) -> dict[str, Any]:
        precision = _precision_at_hits(np.flatnonzero(self.hits))
        return {
            "name": self.name,
            "gold": self.gold,
            "average_precision": float(precision.sum() / self.gold),
            "best_f1": float(self.f1_at(self.ranks[self.hits] + 1).max(initial=0)),
        }
