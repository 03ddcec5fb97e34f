"""A study stored under the first schema goes on under today's."""

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from annotation.judging.answers import member_of
from annotation.judging.models import Judgement, Study
from annotation.reports.report import build_report
from tests.acts import work_through

FIRST = ("judging", "0001_initial")


def store_half_judged_study(run, users):
    model = MigrationLoader(connection).project_state(FIRST).apps.get_model

    def create(name, /, **values):
        return model("judging", name).objects.create(**values)

    guideline = create("Guideline", corpus_id=run.corpus_id, version=1, text="Read.")
    design = {"kind": "facts", "scope": "all", "test_set": "full", "top": 3, "seed": 0}
    study = create(
        "Study", name="old", corpus_id=run.corpus_id, guideline=guideline, fresh=False, **design
    )
    create("StudyRun", study=study, run_id=run.pk)
    tasks = []
    for n in range(3):
        sentence = {"text": "A was born in B.", "head": [0, 1], "tail": [14, 15]}
        item = create("Item", guideline=guideline, key=n, relation="r", sentences=[sentence])
        tasks.append(create("Task", study=study, item=item, free_seats=2 if n else 1))
        create("Entry", task=tasks[-1], role="top", run_id=run.pk, rank=n + 1)
    ahead = create("Member", study=study, user_id=users[0].pk, answered=1, passed=tasks[0].pk)
    create("Member", study=study, user_id=users[1].pk)
    create("Seat", task=tasks[0], member=ahead, number=1, answer="yes", stance="yes")
    create("Judgement", task=tasks[0], user_id=users[0].pk, kind="answer", verdict="yes")
    return [task.pk for task in tasks]


@pytest.mark.django_db(transaction=True)
def test_it_keeps_its_answers_item_numbers_and_order(run, first, second):
    call_command("migrate", *FIRST, verbosity=0)
    try:
        numbers = store_half_judged_study(run, [first, second])
    finally:
        call_command("migrate", verbosity=0)

    study = Study.objects.get()
    assert member_of(study, first).to_answer == 2
    assert [task.pk for task in work_through(study, first)] == numbers[1:]
    assert [task.pk for task in work_through(study, second)] == numbers
    assert (Judgement.objects.count(), build_report(study)["precision"][0]["manual"]) == (6, 1)
