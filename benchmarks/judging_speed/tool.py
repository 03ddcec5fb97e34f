"""What the benchmark needs of a labelling tool."""

from typing import NamedTuple, Protocol

from benchmarks.visitor import Visitor


class Fact(NamedTuple):
    head: str
    tail: str
    relation: str
    sentence: str


class Tool(Protocol):
    """Running, with the facts loaded and two annotators signed in."""

    annotators: list[Visitor]
    researcher: Visitor
    desk: str
    export: str  # Of every judgement.
    keys: list[str]  # That answer yes. The last one submits.

    def begin(self, annotator: Visitor) -> None:
        """Fetches a first item."""

    def cycle(self, annotator: Visitor) -> float:
        """The seconds to store an answer and get the next item."""

    def judge_up_to(self, share: float) -> None:
        """Gives this share of the queue its two answers, in bulk."""
