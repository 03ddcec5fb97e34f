"""DocRED's documents. Any two entities of a sentence are a pair, and NA unless labelled."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations, product
from typing import Any

from modeling.arrays import text_hash
from modeling.corpus.formats.fields import Tokens, entity, joined, labels, offsets, scalar
from modeling.corpus.mentions import gap
from modeling.corpus.records import Entity, Record, Unusable, UnusableRowError

MAX_MENTIONS = 200  # In one sentence, whose pairs number their square.


def recognises(row: dict[str, Any]) -> bool:
    return "vertexSet" in row and "sents" in row


def parse(row: dict[str, Any]) -> Iterator[Record | Unusable]:
    try:
        sentences = [joined(words) for words in row["sents"]]
        title = scalar(row.get("title")) or f"{text_hash(' '.join(s.text for s in sentences)):x}"
        names = dict(enumerate(_longest_name(mentions) for mentions in row["vertexSet"]))
        mentioned = _mentions_by_sentence(row["vertexSet"], sentences, title, names)
        facts: dict[tuple[int, int], tuple[str, ...]] = defaultdict(tuple)
        for fact in row.get("labels", ()):
            facts[offsets([fact["h"], fact["t"]])] += labels(fact["r"])
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise UnusableRowError("not laid out as a DocRED document") from error

    unlabelled = ("NA",) if "labels" in row else ()  # The official test file has no labels.
    apart = dict(facts)
    for sentence, mentions in zip(sentences, mentioned.values(), strict=True):
        if sum(map(len, mentions.values())) > MAX_MENTIONS:
            yield Unusable(f"a sentence with over {MAX_MENTIONS} mentions", sentence.text)
            continue
        for pair in permutations(mentions, 2):
            head, tail = min(product(mentions[pair[0]], mentions[pair[1]]), key=_distance)
            if head.span != tail.span or pair in facts:
                apart.pop(pair, None)
                yield Record(sentence.text, head, tail, facts.get(pair, unlabelled))
    for (first, second), relations in apart.items():
        for relation in relations:
            fact = f"{title}: {names.get(first)} | {relation} | {names.get(second)}"
            yield Unusable("no sentence holds both entities", fact)


def _longest_name(mentions: Any) -> str:
    return max((scalar(mention["name"]) for mention in mentions), key=len)


def _mentions_by_sentence(
    vertices: Any, sentences: list[Tokens], title: str, names: dict[int, str]
) -> dict[int, dict[int, list[Entity]]]:
    found: dict[int, dict[int, list[Entity]]] = {at: {} for at in range(len(sentences))}
    for number, mentions in enumerate(vertices):
        for mention in mentions:
            own = found[mention["sent_id"]].setdefault(number, [])
            sentence = sentences[mention["sent_id"]]
            span = sentence.span(*offsets(mention["pos"]))
            named = entity(sentence.text, f"{title}#{number}:{names[number]}", names[number], span)
            own.append(named._replace(mention=scalar(mention["name"])))
    return found


def _distance(pair: tuple[Entity, Entity]) -> tuple[bool, int]:
    between = gap(*(each.span or (0, 0) for each in pair))
    return between < 0, abs(between)
