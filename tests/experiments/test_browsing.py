"""The corpus browser, and exports through each interface."""

import json
import re
from html import unescape

import numpy as np
import pytest
from django.core.management import CommandError
from django.urls import reverse
from django.utils.html import strip_tags

from modeling.experiments import files
from modeling.experiments.corpora import import_corpus
from modeling.experiments.models import Run
from modeling.experiments.runs import import_run
from modeling.experiments.templatetags.browsing import with_match
from modeling.predictions import Predictions, TrainingDecisions
from modeling.ranking import Ranking
from tests.api.calls import Caller
from tests.samples import is_birth, row, write_files


@pytest.fixture
def admin(client_of, researcher, storage):
    return client_of(researcher)


@pytest.fixture
def cleaner(make_run, corpus):
    """A run that has also selected the training sentences that say "born"."""
    run, train = make_run("cleaner", selecting="born"), corpus.open().train
    sentences = np.flatnonzero(train.positive.repeat(train.bag_sizes))
    decisions = np.array([[0, is_birth(train.texts[each])] for each in sentences], np.uint8)
    TrainingDecisions(sentences, decisions).save(files.local_path(run.folder))
    return run


def url(name, *arguments):
    return reverse(f"admin:experiments_corpus_{name}", args=arguments)


def link(page, words):
    return unescape(re.search(rf'href="([^"]*)">(?:<bdi>)?{words}', page)[1])


def table_rows(page):
    rows = re.findall(r"<tr>(.*?)</tr>", page.partition("content-main")[2], re.DOTALL)
    return [" ".join(strip_tags(each.replace("</t", " </t")).split()) for each in rows]


def bag_of(admin, corpus, entity):
    found = admin.get(url("browse", corpus.pk), {"entity": entity}).text
    return admin.get(link(found, entity)).text


def test_a_search_is_paged_and_marks_its_matches(admin, corpus):
    first = admin.get(url("browse", corpus.pk), {"text": "VISITED"}).text
    assert "52 pairs." in first
    assert first.count('</mark> <mark class="match">visited</mark> <mark class="tail">') == 25
    assert "was born in" not in first
    assert link(first, "Next") == "?text=VISITED&page=2"
    last = admin.get(url("browse", corpus.pk), {"text": "VISITED", "page": 3}).text
    assert last.count('class="hit"') == 2


def test_a_match_never_cuts_a_mention_and_text_stays_text():
    sentence = {"text": "<😀 New York <b>", "head": [3, 11], "tail": [7, 11]}
    assert with_match(sentence, (9, 13)) == (
        '&lt;😀 <mark class="match"><mark class="head">New </mark>'
        '<mark class="head tail">York</mark> &lt;</mark>b&gt;'
    )


def test_a_test_bag_has_every_runs_scores_and_the_selectors_decisions(admin, corpus, run, tmp_path):
    (tmp_path / "p.csv").write_text(
        "head,tail,relation,score\nPerson0,Town0,born_in,9\nPerson2,Town2,born_in,8\n"
        "Person2,Town2,died_in,7\n"
    )
    import_run(corpus, tmp_path / "p.csv", "theirs")
    Run.objects.create(name="unfinished", corpus=corpus, selects=True)
    rows = table_rows(bag_of(admin, corpus, "Person2"))
    assert rows[:5] == [
        "Relation secret-system theirs",
        "born_in gold 0.9704 rank 3 8.0000 rank 2",
        "died_in not ranked 7.0000 rank 3",
        "Sentence and its distant labels secret-system",
        "born in 1 positive",
    ]
    assert {each[3:] for each in rows[5:]} == {
        "Person2 visited Town2. born in fallback",
        "Person2 wrote about Town2. born in unlabeled",
    }


def test_each_prediction_links_to_its_bag(admin, make_run):
    run = make_run("r", people=[7])
    page = admin.get(reverse("admin:experiments_run_change", args=[run.pk])).text
    assert "<h1>Person7 → Town7</h1>" in admin.get(link(page, "Open the bag")).text


def test_only_relations_that_matter_get_a_column(admin, tmp_path):
    train = [row("A", f"B{n}", f"r{n}") for n in range(1, 9)]
    corpus = import_corpus("wide", write_files(tmp_path, train=train, test=[row("X", "Y", "r8")]))
    stored, scores = corpus.open(), -np.arange(9.0)[None]
    with files.new_folder("runs") as folder:
        decisions = np.array([[2, 2, 2, 1, 1, 2, 2, 2, 2]], np.uint8)
        Predictions(scores, decisions).save(files.local_path(folder))
        Ranking.from_scores(stored.test, stored.relations, scores).save(files.local_path(folder))
    Run.objects.create(name="pu", corpus=corpus, selects=True, folder=folder)

    def columns(**query):
        page = admin.get(url("bag", corpus.pk, "test", 0), query).text
        return "".join(re.findall(r'<th scope="col" title="r(\d)"', page))

    assert (columns(), columns(relation="r6"), sorted(columns(all=1))) == (
        "813",
        "8136",
        list("12345678"),
    )


def test_a_training_bag_has_decisions_or_says_why_not(admin, corpus, run, cleaner):
    page = bag_of(admin, corpus, "Person102")
    assert {each[3:] for each in table_rows(page)[2:]} == {
        "Person102 visited Town102. born in unlabeled",
        "Person102 was born in Town102. born in positive",
    }
    for each in page, admin.get(url("change", corpus.pk)).text:
        assert "“secret-system” was stored without its decisions" in each
    assert "cleaner" not in bag_of(admin, corpus, "Person101")


def test_a_large_bag_is_paged_and_can_be_narrowed_to_a_text(admin, tmp_path):
    rows = [row("<A>", "B", text=f"<A> met B in {n}.") for n in range(120)]
    corpus = import_corpus("large", write_files(tmp_path, test=rows))
    pages = [admin.get(url("bag", corpus.pk, "test", 0), {"page": n}).text for n in (1, 2, 3)]
    years = [re.findall(r" in (\d+)\.", page) for page in pages]
    assert [len(each) for each in years] == [50, 50, 20]
    assert len(set().union(*years)) == 120
    found = admin.get(url("browse", corpus.pk), {"text": "IN 11"}).text
    narrowed = admin.get(link(found, "11 with the text")).text
    assert narrowed.count('class="match"') == len(table_rows(narrowed)) - 1 == 11
    assert "<A>" not in found + narrowed


def test_a_bad_address_or_query_is_refused(admin, corpus):
    for address in (
        url("bag", corpus.pk, "test", 12),
        url("bag", corpus.pk, "relations", 0),
        url("bag", corpus.pk, "test", 10**30),
        url("export", corpus.pk, "words"),
        url("export", corpus.pk, "train") + "?cleaned_by=x",
    ):
        assert admin.get(address).status_code == 404
    for query in {"relation": "x"}, {"split": "dev"}, {"text": "\0"}, {"entity": "x" * 501}:
        assert "errorlist" in admin.get(url("browse", corpus.pk), query).text
    refused = admin.get(url("export", corpus.pk, "dev"), follow=True)
    assert "The dev split has no sentences." in refused.text


def test_the_command_the_page_and_the_api_export_the_same(
    admin, researcher, command, corpus, cleaner, tmp_path
):
    path, page = tmp_path / "out.jsonl", admin.get(url("change", corpus.pk)).text
    for options, words, query, count in [
        ([], "train<", "", 80),
        (["--split", "test", "--filtered"], "filtered test", "split=test&filtered=true", 20),
        (["--cleaned-by", "cleaner"], "cleaned train", f"cleaned_by={cleaner.pk}", 40 + 14),
    ]:
        assert command("export_corpus", "births", "--output", path, *options)["rows"] == count
        assert len(path.read_bytes().splitlines()) == count
        by_api = Caller(researcher).send("GET", f"corpora/{corpus.pk}/export/?{query}")
        assert admin.get(link(page, words)).getvalue() == by_api.getvalue() == path.read_bytes()
    assert "births-train-cleaned-by-cleaner.jsonl" in by_api["Content-Disposition"]
    rows = map(json.loads, path.read_text().splitlines())
    assert all(each["relation"] == "NA" or is_birth(each["text"]) for each in rows)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("births --cleaned-by secret-system", "Train it again"),
        ("births --cleaned-by plain", "has no sentence selector"),
        ("births --cleaned-by unfinished", "has not finished"),
        ("births --cleaned-by cleaner --split test", "the train split only"),
        ("other --cleaned-by cleaner", "is of “births”, not of “other”"),
        ("other --split test --filtered", "no descriptions"),
    ],
)
def test_a_refused_export_says_why_and_writes_nothing(
    command, corpus, run, cleaner, make_run, tmp_path, arguments, cause
):
    make_run("plain")
    Run.objects.create(name="unfinished", corpus=corpus, selects=True)
    import_corpus("other", write_files(tmp_path, test=[row("A", "B")]))
    with pytest.raises(CommandError, match=cause):
        command("export_corpus", *arguments.split(), "--output", tmp_path / "out.jsonl")
    assert not (tmp_path / "out.jsonl").exists()
