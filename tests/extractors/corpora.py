"""Small generated corpora, in which one cue word between the entities gives the relation."""

import json
import random

from modeling.config import RunConfig
from modeling.corpus.importing import read_corpus
from modeling.training.run import train
from tests.devices.tiny import tiny_model

CUES = {"born_in": "born", "works_for": "works", "founded": "founded"}
FILLER = [f"w{number}" for number in range(40)]
SMALL = {"epochs": 2, "min_epoch_batches": 3, "filters": 16, "word_size": 8}


def row(pair, relation, rng, cue=None):
    head, tail = f"head{pair}", f"tail{pair}"
    before, after = (rng.choices(FILLER, k=rng.randint(0, 2)) for _ in range(2))
    between = [cue or rng.choice(FILLER), rng.choice(FILLER)]
    text = " ".join([*before, head, *between, tail, *after])
    return {"text": text, "h": {"name": head}, "t": {"name": tail}, "relation": relation}


def planted_rows(pairs, relations=("NA", *CUES)):
    """A positive bag has one sentence with its cue, and up to two that are wrongly labelled."""
    rows = []
    for pair in pairs:
        rng = random.Random(pair)
        relation = relations[pair % len(relations)]
        rows.append(row(pair, relation, rng, CUES.get(relation)))
        rows += [row(pair, relation, rng) for _ in range(rng.choice([0, 0, 1, 2]))]
    return rows


def make_corpus(folder, **files):
    """`files` gives the rows for any of `read_corpus`'s arguments."""
    folder.mkdir(parents=True, exist_ok=True)
    files.setdefault("test", planted_rows(range(10_000, 10_080)))
    for name, rows in files.items():
        (folder / name).write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return read_corpus(**{name: folder / name for name in files}).corpus


def small_settings(method, encoder=None):
    offered = RunConfig.build(method, encoder, 0, {}).values()
    small = SMALL | {"model": tiny_model()} if "model" in offered else SMALL
    return {name: value for name, value in small.items() if name in offered}


def small_config(method, seed=1, encoder=None, **overrides):
    return RunConfig.build(method, encoder, seed, small_settings(method, encoder) | overrides)


def run(corpus, config, folder, **options):
    """The predictions and the events of a run on the CPU."""
    events = []
    return train(corpus, config, folder, device="cpu", report=events.append, **options), events


def of_kind(events, kind):
    return [event for event in events if event["event"] == kind]


def notes(events):
    return " ".join(event["message"] for event in of_kind(events, "note"))
