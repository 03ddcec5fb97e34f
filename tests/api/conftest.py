import pytest
from django.contrib.auth.models import User

from tests.acts import both_answer
from tests.api.calls import Caller, good_requests


@pytest.fixture
def adjudicator(db):
    return User.objects.create(username="adjudicator")


@pytest.fixture
def study(make_study, adjudicator):
    return make_study(adjudicator=adjudicator)


@pytest.fixture
def lead(researcher, storage):
    return Caller(researcher)


@pytest.fixture
def requests(study, researcher, make_study, make_run):
    other = make_study("earlier", runs=[make_run("other", people=[11])], top=1)
    both_answer(other, 11, "no", "no")  # So that there is something to be a check item.
    return good_requests(study, other.runs.get())
