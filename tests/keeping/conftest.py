import pytest

from tests.acts import both_answer


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.HOME = tmp_path / "home"
    settings.HOME.mkdir()
    return settings.HOME


@pytest.fixture
def judged(study):
    both_answer(study, 0, "yes", "yes")
    both_answer(study, 1, "yes", "no")
    both_answer(study, 2, "no")
    return study
