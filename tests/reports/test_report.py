import pytest

from annotation.judging.answers import disclosure
from annotation.judging.ledger import Submission
from annotation.judging.resolution import decide
from annotation.judging.studies import close_study
from annotation.reports.report import build_report
from annotation.reports.tables import caveats_of, tables_of
from modeling.experiments.runs import import_run
from tests.acts import answer, both_answer, judge_truthfully, task_of


def values(row, *keys):
    return tuple(row[key] for key in keys)


def test_manual_beside_automatic_precision(study):
    judge_truthfully(study)
    [row] = build_report(study)["precision"]
    assert values(row, "run", "n", "settled") == ("secret-system", 6, 6)
    assert values(row, "automatic", "manual", "difference") == pytest.approx((3 / 6, 4 / 6, 1 / 6))
    assert row["bounds"] == (4 / 6, 4 / 6)
    assert row["wilson"] == pytest.approx((0.3000, 0.9032), abs=1e-4)


def test_an_unsettled_item_is_never_wrong_and_there_is_no_bare_figure(study):
    both_answer(study, 0, "yes", "yes")
    both_answer(study, 1, "yes", "no")
    both_answer(study, 2, "no", "no")
    report = build_report(study)
    assert values(report["precision"][0], "manual", "settled", "bounds") == (
        None,
        2,
        (1 / 6, 5 / 6),
    )
    assert "[0.167, 0.833]" in tables_of(report)[0].rows[0]


def test_new_facts_have_no_automatic_precision(make_study):
    study = make_study(scope="new", top=3)
    judge_truthfully(study)
    report = build_report(study)
    assert values(report["precision"][0], "automatic", "manual") == (None, 2 / 3)
    assert "knowledge base lacks, full test set" in tables_of(report)[0].title


def test_cutoffs_and_a_run_that_falls_short_of_them(make_study):
    report = build_report(make_study(top=250))
    assert [values(row, "n", "predictions") for row in report["precision"]] == [
        (100, 12),
        (200, 12),
        (250, 12),
    ]
    assert "has only 12 predictions" in tables_of(report)[0].notes[0]


def test_a_tie_across_n_is_noted(make_study, corpus, tmp_path):
    rows = "".join(f"Person{n},Town{n},born_in,{score}\n" for n, score in enumerate([3, 2, 2, 1]))
    (tmp_path / "run.csv").write_text(f"head,tail,relation,score\n{rows}")
    run = import_run(corpus, tmp_path / "run.csv", "tied")
    ties = [
        build_report(make_study(f"top {n}", [run], top=n))["precision"][0]["tie"] for n in (1, 2, 3)
    ]
    assert ties == [False, True, False]


def test_selector_tables(make_study, make_run, run):
    study = make_study(
        runs=[run, make_run("poor", selecting="visited")], kind="selector", sample=12
    )
    judge_truthfully(study)
    report = build_report(study)
    assert [values(row, "n", "accuracy", "whole_bag") for row in report["selector"]] == [
        (6, 4 / 6, 4 / 6),
        (6, 0, 4 / 6),
    ]
    # Six labelled bags of two. Four have a right sentence; the other two need a fallback.
    measures = ("precision", "recall", "accuracy", "fallbacks", "fallback_precision")
    assert [values(row, *measures) for row in (*report["decisions"], report["keep_all"])] == [
        (4 / 6, 1, 10 / 12, 2, 0),
        (0, 0, 2 / 12, 0, None),
        (4 / 12, 1, 4 / 12, 0, None),
    ]
    assert values(report["distant_baseline"], "facts", "sentences") == (4 / 6, 4 / 12)


def test_resolving_never_changes_agreement(study, researcher):
    for person, verdicts in enumerate(
        [("yes", "yes"), ("yes", "yes"), ("no", "no"), ("yes", "no")]
    ):
        task = both_answer(study, person, *verdicts)
    both_answer(study, 4, "yes")
    before = build_report(study)["agreement"]
    assert values(before, "items", "observed", "kappa") == (4, 0.75, 0.5)
    assert before["confusion"]["yes"] == {"yes": 2, "no": 1, "unsure": 0}
    decide(study, researcher, [Submission(task.pk, "yes")])
    assert build_report(study)["agreement"] == before


def test_undefined_agreement_says_why(make_study, first, second, outsider):
    study = make_study(annotators=[first, second, outsider])
    assert "no item has two blind answers" in build_report(study)["agreement"]["note"]
    both_answer(study, 0, "yes", "yes")
    assert "every answer is “yes”" in build_report(study)["agreement"]["note"]
    answer(study, outsider, both_answer(study, 1, "no"), "no")
    assert values(build_report(study)["agreement"], "kappa", "alpha") == (None, 1)


def test_an_answer_given_after_seeing_the_partners_is_not_agreement(study, make_study, first):
    parallel = make_study("parallel")
    both_answer(study, 0, "yes", "no")
    with disclosure(study, first):
        pass
    judge_truthfully(parallel)
    report = build_report(parallel)
    assert values(report["agreement"], "items", "not_blind") == (5, 1)
    assert report["precision"][0]["settled"] == 6


def test_inherited_verdicts_count_for_precision_and_not_for_agreement(study, make_study):
    judge_truthfully(study)
    report = build_report(make_study("later"))
    assert report["precision"][0]["manual"] == 4 / 6
    assert (report["items"]["inheritance"], report["agreement"]["items"]) == (6, 0)


def test_a_researcher_who_annotated_is_named_for_good(make_study, researcher, second):
    study = make_study(annotators=[researcher, second])
    assert caveats_of(build_report(study)) == []
    answer(study, researcher, task_of(study, 0), "yes")
    close_study(study)
    closed = build_report(study)
    assert "A researcher" in caveats_of(closed)[0]
    type(researcher).objects.update(is_staff=False)
    judge_truthfully(make_study("later"))
    assert build_report(study) == closed
