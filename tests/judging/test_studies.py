import pytest
from django.db.models import ProtectedError
from django.urls import reverse

from annotation.judging.ledger import Submission
from annotation.judging.models import Item, Study
from annotation.judging.progress import item_counts
from annotation.judging.resolution import reopen
from annotation.judging.studies import close_study
from modeling.errors import InputError
from tests.acts import answer, both_answer, judge_truthfully, task_of


def people_in(study):
    heads = study.tasks.order_by("position").values_list("item__head", flat=True)
    return [int(head.removeprefix("Person")) for head in heads]


def test_a_fact_that_runs_share_is_one_item(make_study, make_run, run):
    study = make_study(runs=[run, make_run("other", [7, 1, 0])], top=3)
    assert sorted(people_in(study)) == [0, 1, 2, 7]
    assert task_of(study, 0).entries.count() == 2


@pytest.mark.parametrize(
    ("design", "expected"),
    [
        ({}, [0, 1, 2]),
        ({"scope": "new"}, [1, 3, 5]),
        ({"test_set": "filtered"}, [0, 2, 4]),
        ({"scope": "new", "test_set": "filtered"}, [5, 7, 9]),
    ],
)
def test_scope_and_test_set_choose_the_top(make_study, design, expected):
    assert sorted(people_in(make_study(top=3, **design))) == expected


def test_the_queue_follows_the_seed_and_not_the_ranking(make_study, make_run):
    forwards = people_in(make_study("a", top=12))
    backwards = people_in(make_study("b", [make_run("reversed", range(11, -1, -1))], top=12))
    assert forwards == backwards != sorted(forwards)
    assert people_in(make_study("c", top=12, seed=1)) != forwards


def test_a_later_study_inherits_only_settled_verdicts(study, make_study):
    both_answer(study, 0, "yes", "yes")
    both_answer(study, 1, "yes", "no")
    both_answer(study, 2, "no")
    later = make_study("later")
    assert [(t.item.head, t.verdict) for t in later.tasks.exclude(state="open")] == [
        ("Person0", "yes")
    ]
    assert (item_counts(later)["open"], Item.objects.count()) == (5, 6)
    assert item_counts(make_study("replication", fresh=True))["open"] == 6


def test_an_inherited_verdict_is_pinned(study, make_study, researcher):
    source = both_answer(study, 0, "yes", "yes")
    later = make_study("later")
    reopen(study, researcher, Submission(source.pk, note="Doubtful"))
    assert task_of(later, 0).verdict == "yes"
    assert task_of(make_study("latest"), 0).state == "open"


def test_simulated_verdicts_are_never_inherited(study, make_study):
    judge_truthfully(study, simulated=True)
    assert item_counts(make_study("by people"))["open"] == 6


def test_a_whole_bag_verdict_says_nothing_of_its_sentences(study, make_study):
    judge_truthfully(study)
    selector = make_study("selector", kind="selector")
    sizes = {(len(task.item.sentences), task.state) for task in selector.tasks.all()}
    assert (1, "open") in sizes
    assert (1, "settled") not in sizes


def test_refusals(make_study, make_run, first):
    with pytest.raises(InputError, match="two different annotators"):
        make_study(annotators=[first, first])
    with pytest.raises(InputError, match="selects no sentences"):
        make_study(runs=[make_run("plain")], kind="selector")
    with pytest.raises(InputError, match="from 1 to"):
        make_study(top=0)
    assert not Study.objects.exists()


def test_a_closed_study_takes_nothing_more(study, first):
    task = both_answer(study, 0, "yes")
    close_study(Study.objects.get())
    with pytest.raises(InputError, match="is closed"):
        answer(study, first, task, "no")
    assert task.seats.get().locked


def test_nothing_takes_a_judgement_with_it(study, run, first):
    task = both_answer(study, 0, "yes")
    for holder in study, task, task.item, run, run.corpus, first:
        with pytest.raises(ProtectedError):
            holder.delete()
    judgement = task.history.get()
    for change in judgement.save, judgement.delete, task.history.all().delete, task.history.update:
        with pytest.raises(TypeError, match="append-only"):
            change()


def test_the_admin_opens_closes_and_deletes_an_unjudged_study(
    client_of, researcher, run, first, second
):
    admin = client_of(researcher)
    form = {"name": "mine", "kind": "facts", "runs": [run.pk], "annotators": [first.pk, second.pk]}
    form |= {"top": 4, "scope": "all", "test_set": "full", "seed": 0}
    assert "0 of 4" in admin.post(reverse("admin:judging_study_add"), form, follow=True).text
    study = Study.objects.get()
    admin.post(reverse("admin:judging_study_close", args=[study.pk]))
    assert Study.objects.get().closed_at
    admin.post(reverse("admin:judging_study_delete", args=[study.pk]), {"post": "yes"})
    assert not Study.objects.exists()
