"""What is promised, or why it cannot be and what would help."""

from collections.abc import Iterator
from math import floor

from annotation.judging.models import Study
from annotation.reports.new_facts.sample import Sample
from annotation.reports.new_facts.wish import Wish, percent
from annotation.reports.prose import counted
from annotation.stats.calibration import Calibration, Selection
from modeling.experiments.models import Run

_OPEN_ONE = "Open a study of facts with this run and the scope “new”"
_WORTH_OFFERING = 0.5


def without_a_study(run: Run) -> str:
    return (
        f"No study judges the run “{run}”, so there are no verdicts to go by. {_OPEN_ONE}, "
        "and a top N of as many facts as you hope to export. Only a sample of them needs judging."
    )


def without_new_facts(run: Run, study: Study) -> str:
    return (
        f"The knowledge base has all of the top {study.top:,} of “{run}”, which is as far as the "
        f"study “{study}” goes. {_OPEN_ONE}."
    )


def interval(low: float, high: float) -> str:
    """Rounded outwards."""
    return f"{_rounded_down(low, 1000):.1%} to {1 - _rounded_down(1 - high, 1000):.1%}"


def promise(wish: Wish, sample: Sample, calibration: Calibration, selection: Selection) -> str:
    facts = counted(selection.size, "new fact")
    if selection.unjudged:
        last = sample.candidates[selection.cutoff - 1]
        sentences = [
            f"{facts} at an estimated precision of {selection.estimate:.1%} "
            f"({interval(selection.low, selection.high)} at {percent(wish.confidence)} "
            f"confidence): {selection.confirmed:,} confirmed by verdicts, and "
            f"{selection.unjudged:,} unjudged, down to rank {selection.cutoff:,} and the score "
            f"{last.score:.4g}."
        ]
        if not calibration.unjudged[selection.cutoff :].any():
            sentences.append("The study goes no further. One with a larger top N may give more.")
        elif last.tied_with_next:
            sentences.append("Equal scores cross that rank.")
    else:
        sentences = [f"{facts}, confirmed by verdicts."]
    left_out = {"judged wrong": calibration.wrong, "open or in dispute": calibration.unsettled}
    if counts := [f"{each.sum():,} {why}" for why, each in left_out.items() if each.any()]:
        sentences.append(f"Left out: {' and '.join(counts)}.")
    return " ".join([*sentences, *_source(sample)])


def refusal(wish: Wish, sample: Sample, calibration: Calibration) -> str:
    verdict = (
        f"The verdicts cannot support {percent(wish.precision)} precision at "
        f"{percent(wish.confidence)} confidence."
    )
    if not (calibration.unjudged | calibration.unsettled | calibration.right).any():
        return " ".join([verdict, "Every new fact was judged wrong.", *_source(sample)])
    return " ".join(
        [
            verdict,
            _findings(calibration),
            *_more_judging(wish, sample.study, calibration),
            *_lesser_wishes(calibration),
            *_source(sample),
        ]
    )


def _findings(calibration: Calibration) -> str:
    right, wrong = (
        int((calibration.sampled & each).sum()) for each in (calibration.right, calibration.wrong)
    )
    if not right + wrong:
        return "No new fact has been settled in the queue's order, so there is no random sample."
    return f"Their random sample of new facts has {right:,} right and {wrong:,} wrong."


def _more_judging(wish: Wish, study: Study, calibration: Calibration) -> Iterator[str]:
    if study.closed_at:
        yield "The study is closed. A new one would inherit people's verdicts and sample the rest."
        return
    if unsettled := int(calibration.unsettled.sum()):
        yield f"Settle the {counted(unsettled, 'fact')} left open or in dispute."
    if wanted := calibration.verdicts_wanted(wish.precision):
        condition = "all right" if calibration.probabilities is None else "like the sample"
        yield (
            f"It would take roughly {counted(wanted, 'more verdict')} on this run's new facts, "
            f"in the queue's order, if they are {condition}."
        )
        if study.target:
            yield "Remove the study's target, which may stop the queue before that."


def _lesser_wishes(calibration: Calibration) -> Iterator[str]:
    best = _rounded_down(calibration.best_promise, 100)
    if best >= _WORTH_OFFERING and (selection := calibration.longest(best)):
        facts = counted(selection.size, "fact")
        yield f"With unjudged facts, the most that can be promised is {percent(best)}, for {facts}."
    if confirmed := int(calibration.right.sum()):
        yield f"Ask for 100% to get only the {counted(confirmed, 'confirmed fact')}."


def _source(sample: Sample) -> Iterator[str]:
    study = sample.study
    yield (
        f"This rests on the study “{study}”, whose top {study.top:,} on the "
        f"{study.get_test_set_display().lower()} has {counted(len(sample.judged), 'new fact')}."
    )
    if sample.from_elsewhere:
        yield f"Other studies have settled {sample.from_elsewhere:,} of them since it began."
    if sample.simulated:
        yield "It counts simulated answers."


def _rounded_down(share: float, steps: int) -> float:
    return floor(round(share * steps, 6)) / steps
