import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from modeling.experiments.models import Job, Run
from modeling.experiments.runner import run_job
from modeling.experiments.templatetags.display import highlighted

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def admin(client_of, researcher, storage):
    return client_of(researcher)


def url(name, *arguments):
    return reverse(f"admin:experiments_{name}", args=arguments)


def worked_off(admin, name, form):
    """The page that a researcher ends on once a worker has done the form's job."""
    address = admin.post(url(name), form).url
    run_job(Job.objects.get().pk)
    return admin.get(address, follow=True).text


def test_imported_predictions_become_a_run_page(admin, corpus):
    table = SimpleUploadedFile("p.csv", b"head,tail,relation,score\nPerson4,Town4,born_in,0.9")
    page = worked_off(admin, "run_import", {"name": "theirs", "corpus": corpus.pk, "table": table})
    assert Run.objects.get().held_out["full"]["p_at"]["100"] == 1
    assert '<mark class="head">Person4</mark> was born in <mark class="tail">Town4</mark>' in page


def test_the_train_form_offers_the_chosen_methods_settings(admin, corpus):
    assert 'name="alpha" value="0.7"' in admin.get(url("run_add"), {"method": "pu"}).text
    assert 'name="alpha"' not in admin.get(url("run_add"), {"method": "att"}).text


def test_train_queues_a_run_that_can_be_cancelled(admin, corpus):
    form = {"corpus": corpus.pk, "name": "r", "method": "pu", "encoder": "cnn", "seed": 3}
    page = admin.post(url("run_add"), form | {"epochs": 2}, follow=True)
    run = Run.objects.get()
    assert (run.seed, run.settings["epochs"], run.settings["alpha"]) == (3, 2, 0.7)
    assert "No worker is running" in page.text
    assert "There already is a run" in admin.post(url("run_add"), form).text

    assert "Cancelled." in admin.post(url("job_cancel", run.job.pk), follow=True).text
    polled = admin.get(url("job_progress", run.job.pk))
    assert polled["HX-Redirect"] == url("run_change", run.pk)


def test_deleting_a_run_removes_its_files_unless_a_study_uses_it(
    admin, study, run, make_run, storage
):
    spare = make_run("spare")
    Job.objects.create(kind="train", run=spare, state="done", arguments={"name": "spare"})
    for each in run, spare:
        admin.post(url("run_delete", each.pk), {"post": "yes"})
    assert list(Run.objects.all()) == [run]
    assert list(storage.glob("runs/*")) == [storage / run.folder]


def test_a_corpus_in_use_names_what_keeps_it(admin, study):
    page = admin.get(url("corpus_delete", study.corpus_id)).text
    assert "protected related objects" in page
    assert "secret-system" in page


def test_researchers_manage_accounts_but_cannot_lock_themselves_out(admin, researcher, first):
    for user, form in (researcher, {}), (first, {"is_staff": "on", "is_active": "on"}):
        address = reverse("admin:auth_user_change", args=[user.pk])
        assert admin.post(address, {"username": user.username, **form}).status_code == 302
        user.refresh_from_db()
        assert (user.is_active, user.is_staff, user.is_superuser) == (True, True, True)


def test_highlights_keep_text_as_text_and_allow_nesting():
    sentence = {"text": "<i>😀 New York", "head": [5, 13], "tail": [9, 13]}
    assert highlighted(sentence) == (
        '&lt;i&gt;😀 <mark class="head">New </mark><mark class="head tail">York</mark>'
    )
