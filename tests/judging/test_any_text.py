"""Whatever imports is shown and exported with the same mentions."""

import csv
import json
from html.parser import HTMLParser
from itertools import count

from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.judging.design import Design
from annotation.judging.studies import create_study
from modeling.experiments.corpora import import_corpus
from modeling.experiments.runs import import_run
from modeling.textfiles import printable
from tests.acts import submit
from tests.samples import mentions_of, write_lines

AWKWARD = [
    "👩‍🎨",
    "e\u0301",
    "\u0301",
    "北京",
    "<b>",
    "&amp;",
    "=1",
    "\0",
    "\r\n",
    "\ud83d.",
    '"',
    "א",
]
texts = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), max_size=5).map("".join)
names = texts.filter(lambda name: printable(name).strip())
numbers = count()


class Marks(HTMLParser):
    """The sentences of a page: their text, and the text marked as head and as tail."""

    def __init__(self, page):
        super().__init__()
        self.shown, self.inside, self.role = {"text": "", "head": "", "tail": ""}, False, None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.inside |= tag == "span" and ("dir", "auto") in attributes
        self.role = dict(attributes).get("class") if tag == "mark" else None

    def handle_endtag(self, tag):
        self.inside &= tag != "span"
        self.role = None

    def handle_data(self, data):
        for key in filter(None, ["text", self.role] if self.inside else []):
            self.shown[key] += data


@given(before=texts, head=names, between=texts, tail=names, after=texts)
@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_spans_hold_from_import_through_the_desk_to_export(
    command, client_of, first, second, tmp_path, before, head, between, tail, after
):
    name, text = f"n{next(numbers)}", before + head + between + tail + after
    ends = len(before + head), len(text) - len(after)
    record = {
        "text": text,
        "h": {"id": "h", "name": head, "pos": [len(before), ends[0]]},
        "t": {"id": "t", "name": tail, "pos": [ends[1] - len(tail), ends[1]]},
        "relation": "r",
    }
    corpus = import_corpus(name, {"test": write_lines(tmp_path / "test", [record])})
    run = import_run(
        corpus, write_lines(tmp_path / "run", ["head,tail,relation,score", "h,t,r,1"]), name
    )
    study = create_study(name, [run], [first, second], Design(top=1))
    text, head, tail = map(printable, (text, head, tail))

    for client in map(client_of, (first, second)):
        page = client.get(reverse("desk", args=[study.pk])).text
        assert Marks(page).shown == {"text": text, "head": head, "tail": tail}
        submit(client, study, study.tasks.get().pk, "yes")

    command("export_verdicts", name, "--output", tmp_path / "verdicts.jsonl")
    [sentence] = json.loads((tmp_path / "verdicts.jsonl").read_bytes())["sentences"]
    assert (sentence["text"], *mentions_of(sentence)) == (text, head, tail)
    command("export_items", name, "--output", tmp_path / f"{name}.csv")
    with (tmp_path / f"{name}.csv").open(newline="", encoding="utf-8") as file:
        assert next(csv.DictReader(file))["sentences"] in (text, f"'{text}")
