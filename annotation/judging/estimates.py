"""A list's share of right items, before all of them are judged."""

from collections.abc import Sequence

from annotation.judging.lists import Judged, strata_in
from annotation.judging.models import Study
from annotation.stats.sampling import Estimate, estimate

__all__ = ["Estimate", "estimate_of", "method_of"]


def estimate_of(study: Study, judged: Sequence[Judged]) -> Estimate | None:
    """With its 95% interval. None until a sampled item is settled, and exact once all items are."""
    return estimate(strata_in(judged))


def method_of(study: Study) -> str:
    """For a report's methods paragraph."""
    return (
        "Items were judged in random order, and where some remain unjudged, precision is "
        "estimated from the judged prefix with an exact hypergeometric 95% interval, in which "
        "unsettled items count as wrong for the lower end and as right for the upper."
    )
