import pytest

from annotation.judging.answers import disclosure, member_of
from annotation.judging.ledger import Submission
from annotation.judging.members import remove_member
from annotation.judging.resolution import decide, reopen
from annotation.judging.studies import add_runs, close_study, set_target
from annotation.reports.outline import StudyDocument
from annotation.reports.records import verdicts_of
from annotation.reports.report import build_report
from modeling.experiments.corpora import import_corpus
from modeling.experiments.runs import import_run
from modeling.predictions import Decision, Predictions
from tests.acts import answer, both_answer, judge_truthfully, queue_of, task_of, truth
from tests.samples import births, write_files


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
    manual, against_automatic, *_ = StudyDocument(report).tables()
    for cell in manual.rows[0][-1], against_automatic.rows[1][-1]:
        assert cell.text.startswith("≈")
        assert cell.details[1:] == ("[0.167, 0.833]", "2 of 6")


def test_new_facts_have_no_automatic_precision(make_study):
    study = make_study(scope="new", top=3)
    judge_truthfully(study)
    report = build_report(study)
    assert values(report["precision"][0], "automatic", "manual") == (None, 2 / 3)
    assert "knowledge base lacks, full test set" in StudyDocument(report).tables()[0].title


def test_cutoffs_and_a_run_that_falls_short_of_them(make_study):
    report = build_report(make_study(top=250))
    assert [values(row, "n", "predictions") for row in report["precision"]] == [
        (100, 12),
        (200, 12),
        (250, 12),
    ]
    assert "has only 12 predictions" in StudyDocument(report).tables()[0].notes[-1]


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


def test_a_fact_with_nothing_selected_is_wrong_without_a_question(make_study, run):
    stored = Predictions.open(run.path())
    decisions = stored.decisions * (stored.decisions == Decision.SELECTED)
    decisions[run.corpus.open().test.bag(0)] = Decision.UNLABELED  # Its whole bag is right.
    Predictions(stored.scores.copy(), decisions).save(run.path())
    study = make_study(kind="selector", sample=12)

    [before] = build_report(study)["selector"]
    judge_truthfully(study)
    [after] = build_report(study)["selector"]

    assert all(task.item.sentences for task in study.tasks.all())
    assert before["accuracy_bounds"] == (0, 3 / 6)
    assert values(after, "accuracy", "whole_bag") == (3 / 6, 4 / 6)
    roles = [(r["role"], r["rank"]) for verdict in verdicts_of(study) for r in verdict["runs"]]
    assert sorted(rank for role, rank in roles if role == "selected") == [2, 4, 5]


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
    assert build_report(study)["caveats"] == []
    answer(study, researcher, task_of(study, 0), "yes")
    close_study(study)
    closed = build_report(study)
    assert "A researcher" in closed["caveats"][0]
    type(researcher).objects.update(is_staff=False)
    judge_truthfully(make_study("later"))
    assert build_report(study) == closed


def texts(table):
    return [table.columns, *([cell.text for cell in row] for row in table.rows)]


def table_titled(report, start):
    [table] = [each for each in StudyDocument(report).tables() if each.title.startswith(start)]
    return table


def test_tables_have_the_papers_shape(make_study, make_run, run):
    study = make_study(runs=[run, make_run("other", [2, 5, 8, 11])])
    judge_truthfully(study, simulated=True)
    report = build_report(study)
    assert report["comparisons"][0]["simulated"] == 8
    assert texts(table_titled(report, "Manual P@N")) == [
        ["System", "P@6"],
        ["secret-system", "0.667"],
        ["other", "0.333"],
    ]
    assert texts(table_titled(report, "Automatic against"))[1:] == [
        ["secret-system", "Automatic", "0.500"],
        ["", "Manual", "0.667 (+0.167)"],
        ["other", "Automatic", "0.500"],
        ["", "Manual", "0.333 (−0.167)"],
    ]
    [compared] = texts(table_titled(report, "Differences"))[1:]
    assert compared == ["secret-system", "other", "2 / 2", "+0.333", "0.333", "0.333", "no"]


def test_estimates_come_with_intervals_before_the_end(make_study, first, second):
    study = make_study(top=12, kind="selector")
    assert values(build_report(study)["precision"][0], "estimate", "low", "high") == (None,) * 3
    assert texts(table_titled(build_report(study), "Manual P@N"))[1][1] == "[0.000, 1.000]"
    for number in queue_of(study)[:20]:
        task = study.tasks.get(pk=number)
        for user in first, second:
            answer(study, user, task, truth(task))
    report = build_report(study)
    for row, name, key, true in [
        (report["precision"][0], "manual", "", 8 / 12),
        (report["decisions"][0], "accuracy", "accuracy_", 10 / 12),
    ]:
        low, estimate, high = values(row, f"{key}low", f"{key}estimate", f"{key}high")
        least, most = row[f"{key}bounds"]
        assert row[name] is None
        assert least <= low <= estimate <= high <= most
        assert low <= true <= high


def test_precision_by_rank_and_by_relation(make_study, corpus, tmp_path):
    rows = [f"Person{n},Town{n},born_in,{20 - n}" for n in range(12)]
    rows.append("Person2,Town2,visited,1")
    (tmp_path / "run.csv").write_text("\n".join(["head,tail,relation,score", *rows]))
    study = make_study(runs=[import_run(corpus, tmp_path / "run.csv", "two")], top=13)
    judge_truthfully(study)
    report = build_report(study)
    assert [values(r, "first_rank", "last_rank", "manual") for r in report["by_rank"]] == [
        (1, 10, 7 / 10),
        (11, 13, 1 / 3),
    ]
    assert [values(r, "relation", "predictions", "manual") for r in report["by_relation"]] == [
        ("born_in", 12, 8 / 12),
        ("visited", 1, 0),
    ]


def test_a_new_fact_is_in_no_file_of_the_corpus(make_study, tmp_path):
    elsewhere = [each | {"relation": "born_in"} for each in births([1])]
    paths = write_files(tmp_path, train=births([100]) + elsewhere, test=births(range(6)))
    rows = "".join(f"Person{n},Town{n},born_in,{9 - n}\n" for n in range(6))
    (tmp_path / "run.csv").write_text(f"head,tail,relation,score\n{rows}")
    run = import_run(import_corpus("wider", paths), tmp_path / "run.csv", "all")
    study = make_study(runs=[run])
    judge_truthfully(study)
    assert not task_of(study, 1).entries.get().gold
    [fact] = build_report(study)["new_facts"]
    assert values(fact, "head", "tail_id", "ranks") == ("Person3", "id:Town3", {"all": 4})
    assert "Person3" in fact["claim"]


def test_only_the_whole_bag_confirms_a_fact(make_study, first, second):
    study = make_study(kind="selector")
    for task in study.tasks.filter(entries__role="selected"):
        for user in first, second:
            answer(study, user, task, "yes")
    assert build_report(study)["new_fact_count"] == 0
    judge_truthfully(study)
    report = build_report(study, most_facts=1)
    assert [fact["head"] for fact in report["new_facts"]] == ["Person1"]
    assert "1 best ranked, of 2" in table_titled(report, "True facts").notes[-1]


def test_kappa_follows_the_annotator_and_not_the_seat(study, first, second):
    for person, order in enumerate([(first, second), (second, first)]):
        for user in order:
            answer(study, user, task_of(study, person), "yes" if user == first else "no")
    assert build_report(study)["agreement"]["confusion"]["yes"]["no"] == 2


def test_methods_count_those_who_answered(make_study, first, second, outsider, researcher):
    both_answer(make_study("earlier"), 0, "yes", "yes")
    study = make_study(annotators=[first, second, outsider])
    both_answer(study, 1, "yes", "yes")
    decide(study, researcher, [Submission(both_answer(study, 2, "yes", "no").pk, "no")])
    answer(study, second, both_answer(study, 3, "no"), "no", simulated=True)
    remove_member(member_of(study, second))
    set_target(study, 0.05)
    methods = build_report(study)["methods"]
    for phrase in [
        "top 6 facts of 1 system on births (all predictions, full test set)",
        "guideline version 1",
        "2 annotators (1 simulated; 1 left before the end)",
        "agreed on 66.7% of 3 items (Cohen's kappa 0.40",
        "2 by two equal answers, 1 by adjudication and 1 in an earlier study, leaving 2 without",
        "at most 10 points wide",
        "The target has not been met",
        "Simulated: 1 of the 6 items",
    ]:
        assert phrase in methods
    assert "outsider" not in methods


def test_a_run_that_joined_late_is_a_caveat(study, make_run):
    add_runs(study, [make_run("latecomer", [11])])
    [caveat] = build_report(study)["caveats"]
    assert caveat.startswith("“latecomer” joined the study late")


def test_check_items_count_in_no_table(study, first, outsider):
    judge_truthfully(study)
    before = build_report(study)
    check = study.tasks.create(pk=1, item=task_of(study, 1).item, expected="yes")
    for user, verdict in (first, "yes"), (outsider, "no"):
        member, _ = study.members.get_or_create(user=user)
        check.seats.create(member=member, answer=verdict)
    after = build_report(study)
    assert {key for key in after if after[key] != before[key]} == {"checks", "methods"}
    assert "1 check item with known answers" in after["methods"]
    assert "got 1 of 2 answers" in after["methods"]


def test_a_closed_report_outlives_changes_to_what_it_inherited(study, make_study, researcher):
    judge_truthfully(study)
    later = make_study("later")
    close_study(later)
    closed = build_report(later)
    reopen(study, researcher, Submission(task_of(study, 1).pk, note="A second look."))
    assert build_report(study)["new_fact_count"] == 1
    assert build_report(later) == closed
