"""Estimates, comparisons and the stopping rule, through the services that people use."""

import json

import pytest
from scipy.stats import fisher_exact

from annotation.judging import target
from annotation.judging.answers import member_of, record_answers
from annotation.judging.comparisons import comparisons_of
from annotation.judging.estimates import estimate_of, method_of
from annotation.judging.ledger import Submission
from annotation.judging.lists import judged_lists
from annotation.judging.models import Seat
from annotation.judging.queue import claim_next
from annotation.judging.resolution import decide, reopen
from annotation.judging.studies import add_runs, set_target
from annotation.stats.stopping import planned_share
from modeling.errors import InputError
from modeling.experiments.corpora import import_corpus
from tests.acts import answer, judge_truthfully, truth
from tests.samples import births, write_files

TOP, TARGET = 120, 0.12
RIGHT = [n for n in range(300) if n % 3 != 2]
WRONG = [n for n in range(300) if n % 3 == 2]


@pytest.fixture
def corpus(db, storage, tmp_path):
    files = write_files(tmp_path, train=births(range(300, 310)), test=births(range(300)))
    return import_corpus("births", files)


@pytest.fixture
def run(make_run):
    return make_run("good", RIGHT[:108] + WRONG[:12])


@pytest.fixture
def poor(make_run):
    return make_run("poor", RIGHT[78:138] + WRONG[:60])


@pytest.fixture
def study(make_study):
    return make_study(top=TOP, target=TARGET)


def work(study, *users, say=lambda user, task: truth(task)):
    """They take turns at the desk until it has nothing for any of them."""
    members = [member_of(study, user) for user in users]
    while turns := [(member, seat) for member in members if (seat := claim_next(member))]:
        for member, seat in turns:
            record_answers(member, [Submission(seat.task_id, say(member.user, seat.task))])
    study.refresh_from_db()


def hand_in(study, tasks, say=lambda user, task: truth(task)):
    tasks = list(tasks)
    for member in study.members.all():
        record_answers(member, [Submission(each.pk, say(member.user, each)) for each in tasks])
    study.refresh_from_db()


def resolve(study, researcher, say=truth):
    disputed = study.tasks.filter(state="disputed")
    decide(study, researcher, [Submission(each.pk, say(each)) for each in disputed])


def queue(study):
    return study.tasks.select_related("item").order_by("position")


def estimate_for(study, run):
    return estimate_of(study, judged_lists(study)["top", run.pk])


def compare(study, *runs, n=TOP):
    lists = judged_lists(study)
    return comparisons_of({run.name: lists["top", run.pk][:n] for run in runs})


def unsure_of_some(user, task):
    return "unsure" if user.username == "second" and task.pk % 2 else truth(task)


def test_a_target_ends_the_study_before_its_planned_size(study, run, first, second):
    planned = study.horizon
    assert planned == planned_share([(TOP, TOP)], TARGET) < 0.5
    assert estimate_for(study, run) is None
    work(study, first, second)
    found = estimate_for(study, run)
    assert study.target_met_at
    assert study.horizon < planned
    assert found.half_width <= TARGET
    assert found.low <= 0.9 <= found.high
    assert found.sampled == study.tasks.exclude(state="open").count()
    assert [member.to_answer for member in study.members.all()] == [0, 0]
    assert "at most 24 points wide" in method_of(study)
    with pytest.raises(InputError, match="locked"):
        answer(study, first, queue(study)[0], "unsure")


def test_a_fast_annotator_goes_on_to_the_planned_size(study, first, second):
    planned = study.tasks.filter(position__lt=study.horizon).count()
    work(study, first)
    assert member_of(study, first).answered == planned
    work(study, second)
    assert study.target_met_at
    assert member_of(study, second).answered < planned
    assert not Seat.objects.filter(task__state="open", locked=True).exists()


def test_the_queue_waits_for_disputes_that_may_meet_the_target(study, first, second, researcher):
    work(study, first, second, say=unsure_of_some)
    held = study.horizon
    assert not study.target_met_at
    assert held == study.next_look < planned_share([(TOP, TOP)], TARGET)
    assert not Seat.objects.filter(locked=False).exists()
    resolve(study, researcher)
    assert study.target_met_at
    assert study.horizon == held


def test_it_goes_on_if_the_disputes_come_out_otherwise(study, run, first, second, researcher):
    work(study, first, second, say=unsure_of_some)
    held = study.horizon
    resolve(study, researcher, say=lambda task: "no")
    assert not study.target_met_at
    assert study.horizon > held
    assert member_of(study, first).to_answer
    work(study, first, second)
    assert study.target_met_at
    assert estimate_for(study, run).half_width <= TARGET


def test_it_goes_on_past_the_planned_size(make_study, poor, first, second):
    def plan_falls_short(seed):
        study = make_study(f"study {seed}", [poor], top=TOP, target=TARGET, seed=seed)
        return study if study.tasks.filter(position__lt=study.horizon).count() < 45 else None

    study = next(filter(None, map(plan_falls_short, range(20))))
    planned = study.horizon
    work(study, first, second)
    assert study.target_met_at
    assert study.horizon > planned
    assert estimate_for(study, poor).half_width <= TARGET


def test_reopening_undoes_the_end_until_the_item_is_settled(study, researcher):
    hand_in(study, queue(study)[:60])
    reopen(study, researcher, Submission(queue(study)[0].pk, note="Read it again."))
    assert not study.target_met_at
    resolve(study, researcher)
    assert study.target_met_at


def test_inherited_verdicts_can_meet_a_target_and_be_reopened(
    make_study, first, second, researcher
):
    earlier = make_study("earlier", top=TOP - 5)
    judge_truthfully(earlier)
    study = make_study(top=TOP, target=TARGET)
    assert study.target_met_at
    inherited = study.tasks.filter(cohort=None).first()
    reopen(study, researcher, Submission(inherited.pk, note="Read it again."))
    assert not study.target_met_at
    work(study, first, second)
    assert study.target_met_at
    assert Seat.objects.filter(member__study=study, task=inherited).count() == 2


@pytest.mark.parametrize("judged", [60, TOP])
def test_a_later_run_sets_it_going_again(study, run, poor, first, second, judged):
    hand_in(study, queue(study)[:judged])
    assert study.target_met_at
    add_runs(study, [poor])
    assert not study.target_met_at
    work(study, first, second)
    assert study.target_met_at
    assert study.tasks.filter(state="open").exists()
    assert all(estimate_for(study, each).half_width <= TARGET for each in (run, poor))
    assert (estimate_for(study, run).half_width == 0) == (judged == TOP)
    assert "when items joined" in method_of(study)


def test_changing_or_removing_the_target_sets_it_going_again(study, run, first, second):
    hand_in(study, queue(study)[:50])
    set_target(study, 0.05)
    assert not study.target_met_at
    work(study, first, second)
    assert study.target_met_at
    assert estimate_for(study, run).half_width <= 0.05 + 1e-12
    set_target(study, None)
    assert (study.target_met_at, study.horizon) == (None, 1)
    assert claim_next(member_of(study, first))
    set_target(study, TARGET)
    assert study.target_met_at


def test_sheets_beyond_the_horizon_enlarge_the_sample_once_settled(study, run, researcher):
    hand_in(study, queue(study)[:50])
    before = estimate_for(study, run)
    hand_in(study, queue(study)[50:100], say=unsure_of_some)
    assert study.target_met_at
    assert estimate_for(study, run).half_width <= before.half_width
    resolve(study, researcher)
    assert estimate_for(study, run).sampled > 90
    hand_in(study, queue(study)[100:])
    assert estimate_for(study, run)[:3] == (0.9, 0.9, 0.9)


def test_between_looks_a_review_is_one_query(study, django_assert_num_queries):
    hand_in(study, queue(study)[:10])
    with study.locked(), django_assert_num_queries(1):
        target.review(study)


def test_without_a_target_the_sample_is_the_judged_prefix(make_study, run):
    study = make_study(top=TOP)
    tasks = list(queue(study))
    hand_in(study, tasks[:10] + tasks[11:30])
    before = estimate_for(study, run)
    hand_in(study, [each for each in tasks[60:80] if truth(each) == "yes"])
    assert before.sampled == 30
    assert estimate_for(study, run) == before


def test_runs_are_compared_on_the_items_that_only_one_has(make_study, make_run, run, poor):
    twin = make_run("twin", RIGHT[:108] + WRONG[:12])
    study = make_study(runs=[run, poor, twin], top=TOP)
    [unjudged] = compare(study, run, poor)
    assert (unjudged["p"], unjudged["significant"]) == (None, False)
    assert "Too few" in unjudged["note"]

    hand_in(study, queue(study)[:100])
    [partly] = compare(study, run, poor)
    assert (partly["difference"], partly["significant"]) == (None, True)

    hand_in(study, queue(study)[100:])
    differing, same, _ = json.loads(json.dumps(compare(study, run, poor, twin)))
    assert differing == {
        "first": "good",
        "second": "poor",
        "only_first": 78,
        "only_second": 78,
        "difference": pytest.approx(0.4),
        "p": pytest.approx(fisher_exact([[78, 0], [30, 48]]).pvalue, rel=1e-6, abs=0),
        "p_adjusted": 2 * differing["p"],
        "significant": True,
        "note": None,
    }
    assert (same["difference"], same["p"], same["only_first"]) == (0, None, 0)


def test_lists_of_unequal_length_are_not_tested(make_study, run, poor):
    study = make_study(runs=[run, poor], top=TOP)
    judge_truthfully(study)
    lists = judged_lists(study)
    tops = {"whole": lists["top", run.pk], "short": lists["top", poor.pk][:60], "empty": []}
    short, empty, _ = comparisons_of(tops)
    assert (short["difference"], short["p"]) == (pytest.approx(-0.1), None)
    assert "shorter" in short["note"]
    assert (empty["difference"], empty["p"]) == (None, None)


def test_a_run_added_near_the_end_of_the_queue_is_still_sampled(
    make_study, make_run, first, second
):
    study = make_study(top=TOP)
    hand_in(study, list(queue(study))[:-1])
    add_runs(study, [make_run("late", RIGHT[108:] + WRONG[12:40])])
    set_target(study, 0.2)
    work(study, first, second)
    assert study.target_met_at
    assert study.tasks.filter(cohort=1, state="open").count() > TOP / 2
