"""What a reader makes of one row of a corpus file."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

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
    shortened_names: bool = False  # The text may have only a part of a name.


class UnusableRowError(Exception):
    """The row says nothing that can be read. The message is the reason, without row details."""


class Unusable(NamedTuple):
    """One part of a row that has several, such as one fact of a document."""

    reason: str
    content: str


class SourceRow(NamedTuple):
    line: int
    content: str  # As its owner would recognise it.
    data: Any


class Reader(NamedTuple):
    """A file whose format is known. `parse` takes a row's data, and may raise UnusableRowError."""

    format: str
    rows: Iterable[SourceRow]
    parse: Callable[[Any], Iterable[Record | Unusable]]
