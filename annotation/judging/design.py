"""What a researcher chooses when opening a study."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

from annotation.judging.guidelines import current_guideline
from annotation.judging.models import Study
from annotation.judging.planning import Plan, plan_for
from modeling.errors import InputError
from modeling.experiments.models import Run

MAX_TOP = 200_000
MAX_SEED = 2**32 - 1
TARGETS = (0.01, 0.25)


@dataclass(frozen=True)
class Design:
    kind: str = Study.Kind.FACTS
    scope: str = Study.Scope.ALL
    test_set: str = Study.TestSet.FULL
    top: int = 300
    sample: int | None = None  # Of each of a selector study's samples. By default, `top`.
    seed: int = 0
    fresh: bool = False
    target: float | None = None  # 0.05 ends the study once every P@top is known to ±5 points.

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        return cls(
            **{each.name: options[each.name] for each in fields(cls) if each.name in options}
        )

    def draft(self, runs: Sequence[Run]) -> tuple[Study, Plan]:
        """The study that this design gives, unsaved."""
        if not runs:
            raise InputError("A study needs one or more runs, all on the same corpus.")
        if not all(1 <= size <= MAX_TOP for size in (self.top, self.sample) if size is not None):
            raise InputError(f"The top N and the sample size must be from 1 to {MAX_TOP:,}.")
        if not 0 <= self.seed <= MAX_SEED:
            raise InputError(f"The seed must be from 0 to {MAX_SEED:,}.")
        corpus = runs[0].corpus
        if self.kind == Study.Kind.TRAINING and self.test_set != Study.TestSet.FULL:
            raise InputError("A training study asks about no test pair, so it takes no test set.")
        described = corpus.summary["test"]["described_pairs"]
        if self.test_set == Study.TestSet.FILTERED and not described:
            raise InputError(
                f"“{corpus}” has no filtered test set: that needs entity descriptions."
            )
        chosen = {name: value for name, value in vars(self).items() if name != "sample"}
        study = Study(corpus=corpus, guideline=current_guideline(corpus), **chosen)
        check_target(study, self.target)
        check_runs(study, runs)
        plan = plan_for(study, list(dict.fromkeys(runs)), self.sample or self.top)
        if not plan.items and self.kind == Study.Kind.TRAINING:
            raise InputError("These runs doubt nothing in that scope that is not settled already.")
        if not plan.items:
            raise InputError("These runs have no predictions in that scope and test set.")
        return study, plan


def check_runs(study: Study, runs: Sequence[Run]) -> None:
    for run in runs:
        if run.corpus_id != study.corpus_id:
            raise InputError("A study needs one or more runs, all on the same corpus.")
        if study.kind == Study.Kind.SELECTOR and not run.selects:
            raise InputError(f"“{run}” selects no sentences, so it cannot enter a selector study.")


def check_target(study: Study, target: float | None) -> None:
    if target is None:
        return
    least, most = TARGETS
    if not least <= target <= most:
        raise InputError(
            f"A target is from {least} to {most}: ±{least * 100:.0f} to ±{most * 100:.0f} points."
        )
    if study.kind != Study.Kind.FACTS:
        raise InputError(
            "Only a study of facts takes a target. Set a selector study's sample size, or a "
            "training study's top N."
        )
