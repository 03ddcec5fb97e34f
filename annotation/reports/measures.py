"""The rows of a report, from a study's frozen entries and their verdicts as they stand."""

from collections.abc import Sequence
from typing import Any

from annotation.judging.lists import Judged
from annotation.stats.proportions import Tally, recall_bounds, wilson_interval
from modeling.predictions import Decision

Row = dict[str, Any]


def precision_row(ranked: Sequence[Judged], n: int, *, automatic: bool) -> Row:
    top = ranked[:n]
    tally = _tally(top)
    held_out = sum(each.gold for each in top) / len(top) if automatic and top else None
    manual = tally.share
    return {
        **_list_facts(top, n),
        "automatic": held_out,
        "manual": manual,
        "difference": None if manual is None or held_out is None else manual - held_out,
        "settled": tally.settled,
        "bounds": tally.bounds,
        "wilson": None if manual is None else wilson_interval(tally.right, tally.size),
        "estimate": None,
        "low": None,
        "high": None,
        "simulated": _simulated(top),
    }


def selector_row(selected: Sequence[Judged], whole_bags: Sequence[Judged], n: int) -> Row:
    on_selected, on_bags = _tally(selected[:n]), _tally(whole_bags[:n])
    return {
        **_list_facts(selected[:n], n),
        "accuracy": on_selected.share,
        "accuracy_bounds": on_selected.bounds,
        "settled": on_selected.settled,
        "whole_bag": on_bags.share,
        "whole_bag_bounds": on_bags.bounds,
        "whole_bag_settled": on_bags.settled,
        "simulated": _simulated([*selected[:n], *whole_bags[:n]]),
    }


def decisions_row(sample: Sequence[Judged]) -> Row:
    """An entry without a decision counts as selected: that is keeping every sentence."""
    kept = _tally([each for each in sample if each.decision != Decision.UNLABELED])
    dropped = _tally([each for each in sample if each.decision == Decision.UNLABELED])
    fallbacks = _tally([each for each in sample if each.decision == Decision.FALLBACK])
    correct = Tally(
        kept.right + dropped.wrong, kept.wrong + dropped.right, kept.pending + dropped.pending
    )
    recall = recall_bounds(kept, dropped)
    return {
        "sentences": len(sample),
        "settled": correct.settled,
        "selected": kept.size,
        "precision": kept.share,
        "precision_bounds": kept.bounds,
        "recall": recall[0] if recall and not correct.pending else None,
        "recall_bounds": recall,
        "accuracy": correct.share,
        "accuracy_bounds": correct.bounds,
        "fallbacks": fallbacks.size,
        "fallback_precision": fallbacks.share,
        "fallback_precision_bounds": fallbacks.bounds,
        "simulated": _simulated(sample),
    }


def distant_row(name: str, sample: Sequence[Judged]) -> Row:
    tally = _tally(sample)
    return {
        name: tally.share,
        f"{name}_bounds": tally.bounds,
        f"{name}_sampled": tally.size,
        f"{name}_settled": tally.settled,
        f"{name}_simulated": _simulated(sample),
    }


def _list_facts(top: Sequence[Judged], n: int) -> Row:
    return {"n": n, "predictions": len(top), "tie": len(top) == n and top[-1].tied_with_next}


def _tally(judged: Sequence[Judged]) -> Tally:
    return Tally.of(each.right for each in judged)


def _simulated(judged: Sequence[Judged]) -> int:
    return sum(each.simulated for each in judged)
