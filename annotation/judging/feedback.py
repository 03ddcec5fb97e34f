"""Verdicts correct a run's evaluation, and the labels that a new run trains on."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User

from annotation.judging.answers import disclosures
from annotation.judging.guidelines import current_guideline
from annotation.judging.verdicts import corrections_of, on_test_pairs, on_training_pairs, studies_of
from modeling.corpus.corrections import Corrections
from modeling.errors import InputError
from modeling.experiments.models import Corpus, Run
from modeling.metrics import evaluate

BIAS = (
    "A fact that nobody has judged keeps its distant label, so these figures favour the runs whose "
    "top was judged. Compare runs only where their judged shares are alike."
)


def corrected_evaluation(run: Run, reader: User | None = None) -> dict[str, Any]:
    """The run's scores against the test split's facts as the verdicts of today correct them."""
    results = run.results()
    corpus, ranking = results.corpus, results.ranking
    with disclosures(studies_of(run.corpus, training=False), reader):
        verdicts = on_test_pairs(run.corpus)
    # Another run may have brought a relation that neither the corpus nor this run knows.
    unknown = {relation for _, relation in verdicts}.difference(ranking.relation_names)
    names = [*ranking.relation_names, *sorted(unknown)]
    corrections = corrections_of(verdicts, names)
    version = current_guideline(run.corpus).version if verdicts else 0
    outdated = sum(each.guideline < version for each in verdicts.values())
    counts = corrections.counts(corpus.test) | {"earlier_guideline": outdated}
    return {
        "run": run.name,
        "verdicts": counts,
        "caveats": list(_caveats(counts)),
        "corrected": evaluate(corpus, replace(ranking, relation_names=names), corrections)
        if verdicts
        else {},
    }


def training_corrections(corpus: Corpus, reader: User | None = None) -> Corrections:
    """For `create_training`, which freezes them."""
    studies = studies_of(corpus, training=True)
    with disclosures(studies, reader):
        verdicts = on_training_pairs(corpus)
    if not verdicts:
        opened = studies.filter(closed_at=None).last()
        advice = (
            f"Have the study “{opened}” judged" if opened else "Open a study of the kind “training”"
        )
        raise InputError(
            f"No training pair of “{corpus}” has a settled verdict. {advice} to get some: "
            "verdicts on test pairs are never trained on."
        )
    return corrections_of(verdicts, corpus.open().relations)


def _caveats(counts: dict[str, int]) -> Iterator[str]:
    total = counts["total"]
    if simulated := counts["simulated"]:
        yield f"Simulated: {simulated:,} of {total:,} verdicts have answers that no person gave."
    if outdated := counts["earlier_guideline"]:
        yield f"Settled under an earlier guideline: {outdated:,} of {total:,} verdicts."
    if total:
        yield BIAS
