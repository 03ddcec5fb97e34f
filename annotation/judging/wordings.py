"""How a relation is put to annotators: as a plain claim, with a definition."""

import re
from collections.abc import Iterator
from typing import TypedDict

from annotation.judging.models import Guideline, Item
from modeling.experiments.templatetags.display import in_words

SLOTS = re.compile(r"\{(head|tail)\}")


class Wording(TypedDict):
    claim: str
    definition: str


def wording_of(guideline: Guideline, relation: str) -> Wording:
    name = SLOTS.sub(r"\1", in_words(relation))
    first, second = ("tail", "head") if name.endswith("(e2,e1)") else ("head", "tail")
    name = name.removesuffix("(e2,e1)").removesuffix("(e1,e2)")  # SemEval's direction.
    plain = Wording(claim=f"{{{first}}} has the relation “{name}” to {{{second}}}.", definition="")
    wording: Wording = guideline.wordings.get(relation, plain)
    return wording


def claim_parts(guideline: Guideline, item: Item) -> Iterator[tuple[str, str]]:
    """The claim's pieces, each with its role: "head", "tail" or none."""
    pieces = SLOTS.split(wording_of(guideline, item.relation)["claim"])
    for place, piece in enumerate(pieces):
        yield (getattr(item, piece), piece) if place % 2 else (piece, "")


def claim_of(guideline: Guideline, item: Item) -> str:
    return "".join(text for text, _ in claim_parts(guideline, item))
