"""A study's report as plain data. The page and every export are made from it."""

from typing import Any

from annotation.judging.lists import judged_lists
from annotation.judging.models import Entry, Study
from annotation.judging.progress import item_counts
from annotation.reports import measures
from annotation.reports.agreement import agreement_of
from modeling.metrics import CUTOFFS

Report = dict[str, Any]

SELECTOR_CUTOFFS = (100, 300)


def build_report(study: Study) -> Report:
    runs = dict(study.runs.order_by("studyrun").values_list("pk", "name"))
    selectors = runs if study.kind == Study.Kind.SELECTOR else {}
    lists = judged_lists(study)
    role = Entry.Role
    automatic = study.scope == Study.Scope.ALL
    counts = item_counts(study)
    sentences = lists[role.DISTANT_SENTENCE, None]
    return {
        "study": {
            "name": study.name,
            "corpus": study.corpus.name,
            "synthetic": study.corpus.synthetic,
            "kind": study.kind,
            "scope": study.scope,
            "test_set": study.test_set,
            "top": study.top,
            "seed": study.seed,
            "guideline": study.guideline.version,
            "closed": study.closed_at is not None,
            "annotators": study.members.count(),
            "researchers_annotating": study.members.filter(researcher=True).count(),
        },
        "items": counts,
        "simulated": counts["simulated"] > 0,
        "precision": [
            {"run": name} | measures.precision_row(lists[role.TOP, run], n, automatic=automatic)
            for run, name in runs.items()
            for n in _cutoffs(CUTOFFS, study.top)
        ],
        "selector": [
            {"run": name}
            | measures.selector_row(lists[role.SELECTED, run], lists[role.TOP, run], n)
            for run, name in selectors.items()
            for n in _cutoffs(SELECTOR_CUTOFFS, study.top)
        ],
        "decisions": [
            {"run": name} | measures.decisions_row(lists[role.DECISION, run])
            for run, name in selectors.items()
        ],
        "keep_all": measures.decisions_row(sentences) if selectors else None,
        "distant_baseline": measures.distant_row("facts", lists[role.DISTANT_FACT, None])
        | measures.distant_row("sentences", sentences),
        "agreement": agreement_of(study),
    }


def _cutoffs(usual: tuple[int, ...], top: int) -> list[int]:
    return [*(n for n in usual if n < top), top]
