"""The rows of a report, from a study's frozen entries and their verdicts as they stand."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from annotation.judging.comparisons import comparisons_of
from annotation.judging.estimates import estimate_of
from annotation.judging.lists import Judged
from annotation.judging.models import Study
from annotation.stats.proportions import Tally, recall_bounds, wilson_interval
from modeling.predictions import Decision

Row = dict[str, Any]
Report = dict[str, Any]

_MOST_BANDS = 6


def precision_row(study: Study, ranked: Sequence[Judged], n: int) -> Row:
    top = ranked[:n]
    return _list_facts(top, n) | _precision(study, top)


def rank_rows(study: Study, ranked: Sequence[Judged]) -> list[Row]:
    """Precision within each band of ranks. All runs of a study have the same bands."""
    return [band | _precision(study, ranked[ranks]) for band, ranks in bands_of(study)]


def bands_of(study: Study) -> list[tuple[Row, slice]]:
    widths = (step * 10**power for power in count(1) for step in (1, 2, 5))
    width = next(width for width in widths if width * _MOST_BANDS >= study.top)
    return [
        (
            {"first_rank": start + 1, "last_rank": min(start + width, study.top)},
            slice(start, start + width),
        )
        for start in range(0, study.top, width)
    ]


def relation_rows(study: Study, top: Sequence[Judged], relations: Mapping[int, str]) -> list[Row]:
    groups = defaultdict(list)
    for each in top:
        groups[relations[each.task]].append(each)
    return [{"relation": name} | _precision(study, groups[name]) for name in sorted(groups)]


def comparison_rows(study: Study, tops: Mapping[str, Sequence[Judged]]) -> list[Row]:
    simulated = {run: {each.task for each in top if each.simulated} for run, top in tops.items()}
    return [
        {
            "n": study.top,
            **row,
            "simulated": len(simulated[row["first"]] | simulated[row["second"]]),
        }
        for row in comparisons_of(tops)
    ]


def selector_row(
    study: Study, selected: Sequence[Judged], whole_bags: Sequence[Judged], n: int
) -> Row:
    on_selected = _named_share("accuracy", study, selected[:n])
    return {
        **_list_facts(selected[:n], n),
        **on_selected,
        "predictions": on_selected["accuracy_size"],
        "settled": on_selected["accuracy_settled"],
        **_named_share("whole_bag", study, whole_bags[:n]),
        "simulated": _simulated([*selected[:n], *whole_bags[:n]]),
    }


def decisions_row(study: Study, sample: Sequence[Judged]) -> Row:
    """An entry without a decision counts as selected: that is keeping every sentence."""
    kept = [each for each in sample if each.decision != Decision.UNLABELED]
    dropped = [each for each in sample if each.decision == Decision.UNLABELED]
    fallbacks = [each for each in kept if each.decision == Decision.FALLBACK]
    # Dropping a sentence is right when the sentence is wrong.
    drops = [
        each if each.right is None else each._replace(right=not each.right) for each in dropped
    ]
    whole, recall = _tally(sample), recall_bounds(_tally(kept), _tally(dropped))
    return {
        "sentences": len(sample),
        "settled": whole.settled,
        "selected": len(kept),
        **_named_share("precision", study, kept),
        "recall": recall[0] if recall and not whole.pending else None,
        "recall_bounds": recall,
        **_named_share("accuracy", study, kept + drops),
        "fallbacks": len(fallbacks),
        **_named_share("fallback_precision", study, fallbacks),
        "simulated": _simulated(sample),
    }


def distant_row(study: Study, name: str, sample: Sequence[Judged]) -> Row:
    return _named_share(name, study, sample) | {
        f"{name}_sampled": len(sample),
        f"{name}_simulated": _simulated(sample),
    }


def _precision(study: Study, judged: Sequence[Judged]) -> Row:
    manual, about = _share(study, judged)
    automatic = None
    if judged and study.scope == Study.Scope.ALL:
        automatic = sum(each.gold for each in judged) / len(judged)
    return {
        "predictions": about.pop("size"),
        "automatic": automatic,
        "manual": manual,
        "difference": None if manual is None or automatic is None else manual - automatic,
        **about,
        "simulated": _simulated(judged),
    }


def _named_share(name: str, study: Study, judged: Sequence[Judged]) -> Row:
    share, about = _share(study, judged)
    return {name: share} | {f"{name}_{key}": value for key, value in about.items()}


def _share(study: Study, judged: Sequence[Judged]) -> tuple[float | None, Row]:
    """The exact share of right items once all are settled, and what is known of it until then."""
    tally = _tally(judged)
    estimate = estimate_of(study, judged) if tally.pending else None
    value, low, high = estimate[:3] if estimate else (tally.share,) * 3
    return tally.share, {
        "size": tally.size,
        "settled": tally.settled,
        "bounds": tally.bounds,
        "wilson": None if tally.share is None else wilson_interval(tally.right, tally.size),
        "estimate": value,
        "low": low,
        "high": high,
    }


def _list_facts(top: Sequence[Judged], n: int) -> Row:
    return {"n": n, "tie": len(top) == n and top[-1].tied_with_next}


def _tally(judged: Sequence[Judged]) -> Tally:
    return Tally.of([each.right for each in judged])


def _simulated(judged: Sequence[Judged]) -> int:
    return sum([each.simulated for each in judged])
