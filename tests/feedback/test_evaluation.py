"""The knowledge base has the even people; the sentences bear out all but 2, 5, 8 and 11."""

import pytest
from django.urls import reverse

from annotation.judging.checks import add_checks_from_table
from annotation.judging.feedback import corrected_evaluation, training_corrections
from annotation.judging.guidelines import revise_guideline
from annotation.judging.ledger import Submission
from annotation.judging.resolution import reopen
from annotation.judging.verdicts import on_test_pairs
from modeling.experiments.runs import import_run
from tests.acts import answer, both_answer, judge_truthfully, task_of
from tests.api.calls import Caller


def verdicts(corpus):
    names = corpus.open().test_pair_names
    return {names(pair)[0]: each.stated for (pair, _), each in on_test_pairs(corpus).items()}


def page_of(run):
    return reverse("admin:experiments_run_corrected", args=[run.pk])


def test_verdicts_correct_the_gold_of_any_run(study, run, make_run, command, researcher, client_of):
    assert command("evaluate_run", run)["corrected"] is None
    assert "No test pair" in client_of(researcher).get(page_of(run)).text
    judge_truthfully(study)

    printed = command("evaluate_run", run)
    counts = {"total": 6, "added": 2, "removed": 1, "simulated": 0, "earlier_guideline": 0}
    assert printed["verdicts"] == counts
    assert (printed["held_out"]["gold"], printed["corrected"]["gold"]) == (6, 7)
    hits_at = [1, 2, 4, 5, 7, 9, 11]
    precisions = [found / rank for found, rank in enumerate(hits_at, 1)]
    assert printed["corrected"]["average_precision"] == pytest.approx(sum(precisions) / 7)
    assert printed["corrected"]["judged_at"]["100"] == 6 / 12
    # The filter's catch, 1 and 3, stays out although both are now facts.
    filtered = printed["corrected_filtered"]
    assert (filtered["predictions"], filtered["gold"]) == (10, 5)
    assert filtered["judged_at"]["100"] == 4 / 10
    assert "favour the runs" in printed["caveats"][-1]

    other = make_run("other", people=[2])
    sent = Caller(researcher).get(f"runs/{other.pk}/corrected/")
    assert sent["corrected"]["full"]["curve"]["precision"][0] == 0.5
    assert "Share of that top that was judged" in client_of(researcher).get(page_of(other)).text


def test_parts_of_bags_and_check_items_do_not_count(make_study, corpus, tmp_path):
    study = make_study(kind="selector", top=3, sample=4)
    (tmp_path / "checks.csv").write_text(
        "head,tail,relation,sentence,verdict\nPerson9,Town9,born_in,Person9 visited Town9.,no\n"
    )
    add_checks_from_table(study, tmp_path / "checks.csv")
    whole = {t.item.head for t in study.tasks.all() if len(t.item.sentences) == 2}
    judge_truthfully(study)
    assert study.tasks.filter(state="settled").count() > len(whole)
    assert verdicts(corpus) == {name: int(name[6:]) % 3 != 2 for name in whole}


def test_people_prevail_then_the_later_guideline_then_the_later_verdict(
    make_study, corpus, run, researcher
):
    earlier, later = make_study("earlier"), make_study("later")
    both_answer(later, 0, "no", "no")
    both_answer(earlier, 0, "yes", "yes")
    assert verdicts(corpus) == {"Person0": True}

    revise_guideline(corpus, "Be strict.", {}, researcher)
    both_answer(make_study("strict"), 1, "no", "no")
    both_answer(earlier, 1, "yes", "yes")
    both_answer(earlier, 2, "yes", "yes")
    judge_truthfully(make_study("simulated", top=4, fresh=True), simulated=True)
    assert verdicts(corpus) == {"Person0": True, "Person1": False, "Person2": True, "Person3": True}
    simulated, outdated, _ = corrected_evaluation(run)["caveats"]
    assert simulated.startswith("Simulated: 1 of 4")
    assert "earlier guideline: 2 of 4" in outdated


def test_a_reopened_verdict_is_gone_even_if_it_was_inherited(study, make_study, researcher):
    task = both_answer(study, 1, "yes", "yes")
    assert task_of(make_study("heir"), 1).verdict == "yes"
    reopen(study, researcher, Submission(task.pk, note="Look again."))
    assert verdicts(study.corpus) == {}


def test_a_relation_that_the_corpus_lacks_can_become_gold(make_study, corpus, run, tmp_path):
    table = "head,tail,relation,score\nPerson1,Town1,visited,1\nPerson0,Town0,born_in,0.5\n"
    (tmp_path / "run.csv").write_text(table)
    imported = import_run(corpus, tmp_path / "run.csv", "imported")
    both_answer(make_study(runs=[imported]), 1, "yes", "yes")
    own, other = (corrected_evaluation(each)["corrected"]["full"] for each in (imported, run))
    assert (own["p_at"]["100"], own["gold"], other["gold"]) == (1, 7, 7)
    assert {each["name"]: each["best_f1"] for each in other["relations"]}["visited"] == 0


def test_the_figures_lock_the_answers_of_a_researcher_who_annotates(
    make_study, run, researcher, first, client_of
):
    study = make_study(annotators=[researcher, first])
    task = answer(study, first, answer(study, researcher, task_of(study, 0), "yes"), "no")
    client_of(researcher).get(page_of(run))
    assert task.seats.get(member__user=researcher).locked


def test_they_lock_nothing_in_a_study_that_they_do_not_read(make_round, run, researcher, first):
    task = both_answer(make_round(annotators=[researcher, first]), 103, "yes", "yes")
    corrected_evaluation(run, researcher)
    assert not task.seats.filter(locked=True).exists()
    training_corrections(run.corpus, researcher)
    assert task.seats.get(locked=True).member.user == researcher
