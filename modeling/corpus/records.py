"""What a reader makes of one row of a corpus file."""

from typing import NamedTuple

Span = tuple[int, int]  # Characters: the start, and one past the end.


class Entity(NamedTuple):
    id: str
    name: str
    span: Span | None = None  # Without one, the name is looked for in the text.
    mention: str = ""  # What the span should spell, where that is an alias and not the name.


class Record(NamedTuple):
    text: str
    head: Entity
    tail: Entity
    labels: tuple[str, ...]


class UnusableRowError(Exception):
    """The row says nothing that can be read. The message is the reason, without row details."""
