import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.datastructures import MultiValueDict
from rest_framework.exceptions import ValidationError

from dsre_app.api.sources import CorpusSources
from modeling.experiments.models import Corpus, Job
from modeling.experiments.runner import run_job

pytestmark = pytest.mark.django_db(transaction=True)

ENGLISH = "Person{0}", "Town{0}", "{0} was born in {1}. "
CHINESE = "林{0}禾", "青{0}川", "{0}出生于{1}。"


def sources(person, town, sentence):
    pairs = [(person.format(name), town.format(name)) for name in "甲乙丙丁戊己庚辛壬癸子丑"]
    facts = "".join(f"{head}\tborn_in\t{tail}\n" for head, tail in pairs)
    return "".join(sentence.format(*pair) for pair in pairs), facts


@pytest.fixture
def build(command, tmp_path):
    def build(text, facts, *options):
        (tmp_path / "text.txt").write_text(text, "utf-8")
        (tmp_path / "facts.tsv").write_text(facts, "utf-8")
        files = "--text", tmp_path / "text.txt", "--kb", tmp_path / "facts.tsv"
        return command("build_corpus", "built", *files, *options)

    return build


@pytest.mark.parametrize("language", [ENGLISH, CHINESE])
def test_text_and_a_dozen_facts_reach_a_trained_run_and_a_study(
    build, command, first, second, language
):
    built = build(*sources(*language), "--test-share", 0.25)
    assert [built["train"][key] for key in ("sentences", "pairs", "facts")] == [18, 18, 9]
    assert (built["test"]["facts"], built["skipped"]) == (3, 0)

    run = command("train", "built", "--method", "att", "--name", "run", "--set", "epochs=2")
    assert run["held_out"]["average_precision"] == 1
    people = "--annotators", first.username, second.username
    assert command("create_study", "top", "--runs", "run", "--top", 3, *people)["items"] == 3


def test_word_vectors_are_kept_for_the_words_of_the_text(build, tmp_path):
    (tmp_path / "glove.txt").write_text("born 0.1 0.2\nabsent 0.3 0.4\n")
    built = build(*sources(*ENGLISH), "--vectors", tmp_path / "glove.txt")
    assert (built["word_vectors"]["words"], built["word_vectors"]["size"]) == (1, 2)


def test_a_table_that_matches_nothing_leaves_nothing(build, storage):
    with pytest.raises(CommandError, match="no pair with a fact"):
        build("Other people.", sources(*ENGLISH)[1])
    assert not Corpus.objects.exists()
    assert list(storage.rglob("*.*")) == []


def test_the_page_lists_what_was_missed_as_text(build):
    text, facts = sources(*ENGLISH)
    built = build(text, f"{facts}<b>Ada</b>\tborn_in\tTown甲")
    page = render_to_string("admin/experiments/corpus/alignment.html", {"summary": built})
    assert "<li>&lt;b&gt;Ada&lt;/b&gt;</li>" in page


def test_uploads_become_a_corpus_on_a_worker(client_of, researcher, storage):
    text, facts = (SimpleUploadedFile("f.txt", each.encode()) for each in sources(*CHINESE))
    admin, form = client_of(researcher), {"name": "up", "text": text, "kb": facts}
    address = admin.post(reverse("admin:experiments_corpus_build"), form | {"test_share": 0.5}).url
    run_job(Job.objects.get().pk)
    assert "How the text was aligned" in admin.get(address, follow=True).text
    assert Corpus.objects.get(created_by=researcher).summary["test"]["facts"] == 6
    assert list(storage.glob("uploads/*")) == []


def test_a_second_file_never_silently_replaces_the_first(build, tmp_path, researcher):
    text, facts = sources(*ENGLISH)
    first, rest = text.split(". ", 1)
    (tmp_path / "more.txt").write_text(first, "utf-8")
    with pytest.raises(CommandError, match="--kb: give one file"):
        build(rest, facts, "--kb", tmp_path / "more.txt")
    assert build(rest, facts, "--text", tmp_path / "more.txt")["alignment"]["facts_found"] == 12

    files = [SimpleUploadedFile("f.txt", each.encode()) for each in (first, rest, facts)]
    uploads = MultiValueDict({"name": ["up"], "text": files[:2], "kb": files[2:]})
    with pytest.raises(ValidationError, match="Give one file"):
        CorpusSources.read(uploads)
