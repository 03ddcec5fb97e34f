"""A study's report as plain data. The page and every export are made from it."""

from annotation.judging.estimates import method_of
from annotation.judging.lists import Lists, judged_lists
from annotation.judging.models import Entry, Study
from annotation.judging.progress import item_counts
from annotation.reports import measures, prose
from annotation.reports.agreement import agreement_of
from annotation.reports.facts import facts_by_task, new_facts
from annotation.reports.measures import Report, Row
from annotation.reports.people import annotator_counts, checks_of
from annotation.reports.training import findings_of
from modeling.experiments.models import Run
from modeling.metrics import CUTOFFS

SELECTOR_CUTOFFS = (100, 300)
_HELD_OUT = ("auc", "average_precision", "micro_f1", "curve")


def build_report(study: Study, most_facts: int | None = None) -> Report:
    """`most_facts` shortens the lists of facts, for a caller that will show only so many."""
    # Read in this order, each covers the one before even if a run joins meanwhile.
    joined = list(study.studyrun_set.select_related("run").order_by("pk"))
    lists = judged_lists(study)
    facts = facts_by_task(study)

    # A training study says nothing of how good its runs are, so their tables stay empty.
    of_training = study.kind == Study.Kind.TRAINING
    runs = [] if of_training else [each.run for each in joined]
    tops = {run.name: lists[Entry.Role.TOP, run.pk] for run in runs}
    relations = {task: relation for task, (_, _, relation, _, _) in facts.items()}
    counts = item_counts(study)
    fact_count, listed_facts = new_facts(study, tops, facts, most_facts)
    report = {
        "study": _design(study)
        | annotator_counts(study, any_simulated=counts["simulated"] > 0)
        | {"late_runs": [each.run.name for each in joined if each.cohort]}
        | {"runs_with_verdicts": {e.run.name: e.run.verdicts for e in joined if e.run.verdicts}},
        "items": counts,
        "simulated": counts["simulated"] > 0,
        "precision": [
            {"run": name} | measures.precision_row(study, top, n)
            for name, top in tops.items()
            for n in _cutoffs(CUTOFFS, study.top)
        ],
        **_selection(study, runs if study.kind == Study.Kind.SELECTOR else [], lists),
        "comparisons": measures.comparison_rows(study, tops),
        "by_rank": [
            {"run": name} | row
            for name, top in tops.items()
            for row in measures.rank_rows(study, top)
        ],
        "by_relation": [
            {"run": name} | row
            for name, top in tops.items()
            for row in measures.relation_rows(study, top, relations)
        ],
        "held_out": [
            {"run": run.name} | {key: run.held_out[study.test_set][key] for key in _HELD_OUT}
            for run in runs
        ],
        "agreement": agreement_of(study),
        "checks": checks_of(study),
        "new_fact_count": fact_count,
        "new_facts": listed_facts,
    }
    if of_training:
        doubts = {each.run.name: lists[Entry.Role.DOUBT, each.run_id] for each in joined}
        report["training"] = findings_of(study, doubts, facts, most_facts)
    return report | {
        "caveats": prose.caveats_of(report),
        "methods": prose.methods_of(report, method_of(study)),
    }


def _design(study: Study) -> Row:
    return {
        "name": study.name,
        "corpus": study.corpus.name,
        "synthetic": study.corpus.synthetic,
        "kind": study.kind,
        "scope": study.scope,
        "test_set": study.test_set,
        "top": study.top,
        "seed": study.seed,
        "guideline": study.guideline.version,
        "target": study.target,
        "target_met": study.target_met_at is not None,
        "closed": study.closed_at is not None,
    }


def _selection(study: Study, selectors: list[Run], lists: Lists) -> Report:
    role = Entry.Role
    sentences = lists[role.DISTANT_SENTENCE, None]
    return {
        "selector": [
            {"run": run.name}
            | measures.selector_row(study, lists[role.SELECTED, run.pk], lists[role.TOP, run.pk], n)
            for run in selectors
            for n in _cutoffs(SELECTOR_CUTOFFS, study.top)
        ],
        "decisions": [
            {"run": run.name} | measures.decisions_row(study, lists[role.DECISION, run.pk])
            for run in selectors
        ],
        "keep_all": measures.decisions_row(study, sentences) if selectors else None,
        "distant_baseline": measures.distant_row(study, "facts", lists[role.DISTANT_FACT, None])
        | measures.distant_row(study, "sentences", sentences),
    }


def _cutoffs(usual: tuple[int, ...], top: int) -> list[int]:
    return [*(n for n in usual if n < top), top]
