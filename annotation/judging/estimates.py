"""A list's share of right items, before all of them are judged."""

from collections.abc import Sequence

from annotation.judging.lists import Judged
from annotation.judging.models import Study
from annotation.stats.sampling import Estimate, estimate, strata_of
from annotation.stats.stopping import LOOK_CONFIDENCE, LOOKS, sequential_estimate

_UNSETTLED = (
    "unsettled items in the sample count as wrong for the lower end and right for the upper"
)


def estimate_of(study: Study, judged: Sequence[Judged]) -> Estimate | None:
    """With its 95% interval. None until a sampled item is settled, and exact once all items are."""
    return sequential_estimate(judged) if study.target else estimate(strata_of(judged))


def method_of(study: Study) -> str:
    """For a report's methods paragraph."""
    if not study.tasks.filter(cohort__isnull=False).exists():
        return "No figure is estimated from a sample."
    later = study.tasks.filter(cohort__gt=0).exists()
    strata = ["knowledge-base status"] * bool(study.target) + ["when items joined"] * later
    melded = f", melded over strata by {' and by '.join(strata)}" if strata else ""
    sampling = (
        "Items were judged in random order, and a list that is not wholly settled is estimated "
        f"from the judged prefix with an exact hypergeometric interval{melded}; {_UNSETTLED}."
    )
    if not study.target:
        return sampling
    return (
        f"{sampling} Judging was to stop once every run's interval for P@{study.top} "
        f"was at most {study.target * 200:g} points wide, checked at planned "
        f"looks ({LOOKS} up to the worst-case "
        f"sample size), with intervals at the {LOOK_CONFIDENCE:.0%} level so as to keep 95% "
        "coverage under stopping."
    )
