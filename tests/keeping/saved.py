"""The projects that earlier versions saved, and what is asked of each."""

import io
import json
from pathlib import Path

from django.core.management import call_command

SAVED = Path(__file__).with_name("saved_projects")
STUDIES = ("facts", "selector", "training")
SENTENCES = [
    {"text": text.format(head, tail), "h": {"name": head}, "t": {"name": tail}}
    for text, head, tail in [
        ("{} was born in {}.", "Orla Venn", "Dunmere"),
        ("{} works for {}.", "Ivo Marsh", "Kestrel Works"),
        ("{} wrote about {}.", "Ivo Marsh", "Dunmere"),
    ]
]


def dsre(*arguments):
    printed = io.StringIO()
    call_command(*map(str, arguments), "--json", stdout=printed, stderr=io.StringIO())
    return json.loads(printed.getvalue())


def findings(scratch):
    """The reports, the runs' scores, and what the model makes of new sentences."""
    sentences, facts = scratch / "sentences.jsonl", scratch / "facts.jsonl"
    sentences.write_text("".join(f"{json.dumps(each)}\n" for each in SENTENCES))
    dsre("predict", "pu", sentences, "--output", facts, "--min-score", 0)
    reports = {name: dsre("report", name) for name in STUDIES}
    reports["experiment"] = dsre("experiment_report", "experiment")
    return {
        "reports": reports,
        "runs": {name: dsre("evaluate_run", name) for name in ("pu", "imported", "corrected")},
        "predicted": [json.loads(line) for line in facts.read_text().splitlines()],
    }
