import pytest
from django.contrib.auth.models import User

from annotation.judging.models import Study
from benchmarks.hostile import populate
from benchmarks.project import RESEARCHER
from tests.api.calls import Caller


@pytest.fixture
def lead(db):
    return User.objects.create(username=RESEARCHER, is_staff=True, is_superuser=True)


@pytest.fixture
def hostile(command, lead, first, second, tmp_path):
    """The study of a project whose every text is markup, a formula and LaTeX."""
    callers = {user.username: Caller(user) for user in (lead, first, second)}
    study = populate(command, lambda who, *request: callers[who].call(*request), tmp_path)
    return Study.objects.get(pk=study)
