"""A synthetic corpus with the faults of distant supervision: wrong labels and missing facts."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from dsre_app.demo.phrases import FILLERS, NAME_PARTS, OPENINGS, RELATIONS, UNRELATED
from modeling.corpus.split import Sentence

PAIRS = {"train": 1400, "test": 600}
_RELATED = 0.55  # Of pairs.
_MISSING_FROM_KNOWLEDGE_BASE = 0.2  # Of true facts.
_STATING = 0.65  # Of a related pair's sentences.
_DESCRIBED_TOGETHER = {True: 0.9, False: 0.08}  # Of related pairs, and of others.


def states(sentence: Sentence, relation: str) -> bool:
    """The truth about a generated sentence."""
    text = sentence["text"]
    slots = {key: f"(?:{'|'.join(words)})" for key, words in FILLERS.items()}
    slots |= {"h": text[slice(*sentence["head"])], "t": text[slice(*sentence["tail"])]}
    phrases = "|".join(phrase.format(**slots) for phrase in RELATIONS[relation].stating)
    return bool(re.fullmatch(rf"(?:{'|'.join(OPENINGS)})(?:{phrases})\.", text, re.IGNORECASE))


def write_sample(folder: Path, seed: int = 0, pairs: Mapping[str, int] = PAIRS) -> dict[str, Path]:
    """OpenNRE JSON lines and descriptions, keyed by the role of each file."""
    sample = _Sample(random.Random(seed))
    files = {
        split: [row for _ in range(count) for row in sample.new_bag()]
        for split, count in pairs.items()
    }
    files["descriptions"] = [
        {"name": name, "description": " ".join(text)} for name, text in sample.described.items()
    ]
    return {role: _write(folder / f"{role}.jsonl", rows) for role, rows in files.items()}


class _Sample:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.described: dict[str, list[str]] = defaultdict(list)
        self._pairs: set[tuple[str, str]] = set()

    def new_bag(self) -> list[dict[str, object]]:
        chance = self.chance
        name, relation = chance.choice(list(RELATIONS.items()))
        head, tail = self._new_pair(relation.head, relation.tail)
        related = chance.random() < _RELATED
        known = related and chance.random() >= _MISSING_FROM_KNOWLEDGE_BASE
        if chance.random() < _DESCRIBED_TOGETHER[related]:
            self.described[head].append(f"Often mentioned with {tail}.")

        unrelated = UNRELATED[relation.head, relation.tail]
        stating = [related and chance.random() < _STATING for _ in range(chance.randint(1, 3))]
        phrases = chance.sample(relation.stating, sum(stating))
        phrases += chance.sample(unrelated, stating.count(False))
        return [
            {
                "text": self._sentence(phrase, head, tail),
                "h": {"name": head},
                "t": {"name": tail},
                "relation": name if known else "NA",
            }
            for phrase in phrases
        ]

    def _new_pair(self, head_kind: str, tail_kind: str) -> tuple[str, str]:
        while (pair := (self._name(head_kind), self._name(tail_kind))) in self._pairs:
            pass
        self._pairs.add(pair)
        return pair

    def _name(self, kind: str) -> str:
        name = "".join(map(self.chance.choice, NAME_PARTS[kind]))
        self.described.setdefault(name, [f"A made-up {kind}."])
        return name

    def _sentence(self, phrase: str, head: str, tail: str) -> str:
        fillers = {key: self.chance.choice(words) for key, words in FILLERS.items()}
        text = self.chance.choice(OPENINGS) + phrase.format(h=head, t=tail, **fillers)
        return f"{text[0].upper()}{text[1:]}."


def _write(path: Path, rows: Iterable[object]) -> Path:
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    return path
