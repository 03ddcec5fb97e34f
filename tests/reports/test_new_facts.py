import csv
import json

import pytest
from django.core.management import CommandError
from django.urls import reverse

from annotation.judging.answers import record_answers
from annotation.judging.design import Design
from annotation.judging.ledger import Submission
from annotation.judging.models import Seat
from annotation.judging.studies import close_study, create_study
from annotation.reports.new_facts.offer import offer_for
from annotation.reports.new_facts.wish import Wish
from modeling.errors import InputError
from modeling.experiments.models import Run
from tests.acts import both_answer, judge_truthfully, truth
from tests.api.calls import Caller
from tests.samples import row, write_files

USUAL = Wish(0.9, 0.95)


def is_right(person):
    return person < 300 and person % 50 != 7


@pytest.fixture
def long_run(command, tmp_path):
    """People 0 to 399 in order, with scores tied in tens. The knowledge base has every tenth."""
    verbs = {True: "was born in", False: "left"}
    rows = [
        row(f"=P{n}", f"T{n}", "NA" if n % 10 else "born_in", f"=P{n} {verbs[is_right(n)]} T{n}.")
        for n in range(400)
    ]
    command("import_corpus", "long", "--test", write_files(tmp_path, test=rows)["test"])
    table = tmp_path / "run.csv"
    lines = (f"id:=P{n},id:T{n},born_in,{-(n // 10)},{n + 1}\n" for n in range(400))
    table.write_text("head,tail,relation,score,rank\n" + "".join(lines))
    command("import_run", "long", table, "--name", "<b>long</b>")
    return Run.named("<b>long</b>")


@pytest.fixture
def sampled(long_run, first, second):
    def make(count, name="sampled", simulated=False, **design):
        study = create_study(name, [long_run], [first, second], Design(top=400, **design))
        queue = study.tasks.filter(state="open").select_related("item").order_by("position")
        answers = [Submission(task.pk, truth(task), simulated=simulated) for task in queue[:count]]
        for member in study.members.all():
            record_answers(member, answers)
        return study

    return make


@pytest.mark.parametrize("scope", ["all", "new"])
def test_an_export_reaches_its_precision_and_says_so_in_every_row(
    long_run, sampled, command, tmp_path, scope
):
    sampled(150, scope=scope, simulated=True)
    lines, table = tmp_path / "facts.jsonl", tmp_path / "facts.csv"
    told = command("export_facts", long_run, "--precision", "90%", "--output", lines)
    command("export_facts", long_run, "--precision", "0.9", "--output", table)
    facts = [json.loads(line) for line in lines.read_text().splitlines()]
    people = [int(fact["tail_name"][1:]) for fact in facts]
    assert people == sorted(people)
    assert all(n % 10 for n in people)
    assert (told["facts"], told["new_facts"]) == (len(facts), 360)
    assert told["unjudged"] > 100
    precision = sum(map(is_right, people)) / len(people)
    assert 0.9 <= told["precision_low"] <= precision <= told["precision_high"]
    confirmed = [n for n, fact in zip(people, facts, strict=True) if fact["verdict"] == "yes"]
    assert len(confirmed) == told["confirmed"]
    assert all(map(is_right, confirmed))
    chances = {fact["score"]: fact["probability"] for fact in facts}
    assert all(chances[fact["score"]] == fact["probability"] for fact in facts)
    assert list(chances.values()) == sorted(chances.values(), reverse=True)
    [sentence] = facts[0]["evidence"]
    assert sentence["text"][slice(*sentence["head"])] == facts[0]["head_name"]
    assert "simulated answers" in told["message"]

    with table.open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [list(each) for each in rows] == [list(each) for each in facts]
    assert rows[0]["evidence"] == f"'{sentence['text']}"
    for key in "estimated_precision", "precision_low", "precision_high", "confidence", "simulated":
        assert {fact[key] for fact in facts} == {told[key]}
        assert {each[key].lower() for each in rows} == {str(told[key]).lower()}


def test_a_refusal_says_what_would_help_and_writes_nothing(long_run, sampled, command, tmp_path):
    output = tmp_path / "facts.csv"

    def refusal(*options):
        with pytest.raises(CommandError) as raised:
            command("export_facts", long_run, "--output", output, *options)
        assert not output.exists()
        return str(raised.value)

    assert "Open a study of facts" in refusal()
    sampled(0, "idle", target=0.05)
    assert "no random sample" in refusal()
    assert "Remove the study's target" in refusal()
    study = sampled(25)
    assert "more verdicts" in refusal()
    close_study(study)
    assert "is closed" in refusal()
    best = refusal().partition("promised is ")[2].partition(",")[0]
    assert command("export_facts", long_run, "--output", output, "--precision", best)["unjudged"]


def test_the_study_is_chosen_by_its_sample_unless_named(long_run, sampled):
    small = sampled(20, "small")
    sampled(60, "simulated", simulated=True, fresh=True)
    assert offer_for(long_run, USUAL).sample.study == small
    large = sampled(40, "large", fresh=True, seed=1)
    heir = sampled(5, "heir")
    assert offer_for(long_run, USUAL).sample.study == large
    assert offer_for(long_run, Wish(0.9, 0.95, heir)).summary()["sampled"] <= 5


@pytest.mark.parametrize(
    ("design", "people"),
    [
        ({}, [1, 3]),
        ({"scope": "new"}, [1, 3, 7, 9]),
        ({"test_set": "filtered"}, [7]),
        ({"kind": "selector"}, [1, 3]),
    ],
)
def test_a_finished_study_gives_its_confirmed_facts_with_the_selected_sentence_first(
    run, make_study, design, people
):
    judge_truthfully(make_study(**design))
    facts = list(offer_for(run, USUAL).facts())
    assert [fact["head_name"] for fact in facts] == [f"Person{n}" for n in people]
    for fact in facts:
        assert (fact["precision_low"], fact["simulated"]) == (1, False)
        assert [each["decision"] for each in fact["evidence"]] == ["selected", "unlabeled"]
        assert "born" in fact["evidence"][0]["text"]


def test_studies_that_have_nothing_to_give(run, make_run, make_study):
    known = make_study("known", top=1)
    with pytest.raises(InputError, match="knowledge base has all"):
        offer_for(run, USUAL)
    other = make_run("other", people=[5])
    with pytest.raises(InputError, match="does not judge"):
        offer_for(other, Wish(0.9, 0.95, known))
    judge_truthfully(make_study("wrong", runs=[other], top=1))
    assert "Every new fact was judged wrong" in offer_for(other, USUAL).message


def test_shares_are_read_as_people_type_them():
    for typed in "0.9", ".9", "0,9", "90", "90%", " 90 % ", "90.0":
        assert Wish.typed(typed, "95") == USUAL
    assert Wish.typed("1", "99.9%") == Wish(1, 0.999)
    for typed in "", "high", "0", "-90", "101", "0.9%", "9", "nan", "1e999", "900%":
        with pytest.raises(InputError, match="precision must be from 10% to 100%"):
            Wish.typed(typed, "95")
    with pytest.raises(InputError, match="confidence must be"):
        Wish.typed("90", "100")


def test_the_page_and_the_api_give_the_same_answer(long_run, sampled, researcher, first, client_of):
    client, caller = client_of(researcher), Caller(researcher)
    page, api = reverse("new_facts", args=[long_run.pk]), f"runs/{long_run.pk}/new-facts/"
    assert "No study judges" in client.get(page).text
    assert caller.refusal("GET", api)[0] == 422
    sampled(150, simulated=True)
    told, shown = caller.get(f"{api}?precision=80"), client.get(page, {"precision": "80"}).text
    assert f"{told['facts']} new facts at an estimated precision" in shown
    assert "Score and judged precision (simulated answers)" in shown
    assert "<b>" not in shown
    assert f"{page}facts.jsonl?precision=80&amp;study=" in shown
    download = client.get(f"{page}facts.jsonl?precision=80")
    assert "simulated-new-facts.jsonl" in download["Content-Disposition"]
    content = download.getvalue()
    assert content == caller.send("GET", f"{api}downloads/facts.jsonl/?precision=80").getvalue()
    assert len(content.splitlines()) == told["facts"]

    strict = "?precision=99.9&confidence=99.9"
    assert not caller.get(api + strict)["supported"]
    assert caller.refusal("GET", f"{api}downloads/facts.csv/{strict}")[0] == 422
    assert client.get(f"{page}facts.csv{strict}").status_code == 409
    assert "facts.csv" not in client.get(page + strict).text
    for query in "precision=%00", "precision=", "confidence=2", "study=x", f"study={'9' * 30}":
        assert 'class="notice"' in client.get(f"{page}?{query}").text
    for address in page, f"{page}facts.csv":
        assert client_of(first).get(address).status_code == 404


def test_what_people_settle_in_a_later_study_counts_as_known(long_run, sampled, first, second):
    def offer(study):
        return offer_for(long_run, Wish(0.9, 0.95, study))

    def verdicts(study):
        return {int(fact["tail_name"][1:]): fact["verdict"] for fact in offer(study).facts()}

    def judge_the_top(name, simulated):
        later = create_study(name, [long_run], [first, second], Design(top=300))
        judge_truthfully(later, simulated)

    study, replica = sampled(150), sampled(150, "replica", fresh=True)
    before, replicated = verdicts(study), verdicts(replica)
    assert [n for n in before if n < 300 and not is_right(n)]
    judge_the_top("simulated", simulated=True)
    assert verdicts(study) == before

    judge_the_top("people", simulated=False)
    top = {n: verdict for n, verdict in verdicts(study).items() if n < 300}
    assert top == {n: "yes" for n in range(300) if n % 10 and is_right(n)}
    assert "Other studies have settled" in offer(study).message
    assert verdicts(replica) == replicated


def test_asking_locks_the_answers_of_a_researcher_who_annotates(
    run, make_study, researcher, first, client_of
):
    both_answer(make_study(annotators=[researcher, first]), 1, "yes", "no")
    assert "Settle the 1 fact" in client_of(researcher).get(f"/runs/{run.pk}/new-facts/").text
    assert [seat.member.user for seat in Seat.objects.filter(locked=True)] == [researcher]


def test_it_locks_them_in_the_other_studies_that_it_reads(run, make_study, researcher, first):
    study = make_study()
    both_answer(make_study("later", annotators=[researcher, first]), 1, "yes", "no")
    offer_for(run, Wish(0.9, 0.95, study), researcher)
    assert [seat.member.user for seat in Seat.objects.filter(locked=True)] == [researcher]
