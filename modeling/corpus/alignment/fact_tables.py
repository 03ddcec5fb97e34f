"""Reading a table of facts, with a header or as bare triples."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from sys import intern
from typing import NamedTuple

from modeling.columns import column_name, parse_choice
from modeling.corpus.alignment.knowledge import Fact, Reference
from modeling.corpus.cells import is_gap
from modeling.corpus.formats import table
from modeling.corpus.labels import find_na_labels, may_mean_na, order_relations
from modeling.corpus.skipped import SkippedRow, mostly_unusable, skipped_row
from modeling.corpus.spellings import spelling
from modeling.errors import InputError, at_line
from modeling.headers import NoTableError, header_of
from modeling.tables import Row, read_table

_REQUIRED, _OPTIONAL = ("head", "relation", "tail"), ("head_id", "tail_id")
_TITLES = {name: table.ALIASES[name] for name in (*_REQUIRED, *_OPTIONAL)} | {
    "relation": [*table.ALIASES["relation"], "property", "r"]
}
_KNOWN_TITLES = set(_TITLES).union(*_TITLES.values())
_HINT = (
    "Say which column is which: by name, as in --columns head=Who,relation=How,tail=What, "
    "or without a header by number, as in --columns head=1,relation=2,tail=3."
)
_FEWER_RELATIONS = 3  # A column of relations has this many times fewer values than the others.


class FactTable(NamedTuple):
    facts: list[Fact]
    na_labels: list[str]
    skipped: list[SkippedRow]
    columns: str  # How they were told apart, in words.


def read_facts(path: Path, columns: str, na: str) -> FactTable:
    chosen = parse_choice(columns)
    try:
        rows = _rows(path, chosen)
    except NoTableError as error:
        if chosen or not _has_bare_triples(path):
            raise InputError(f"{error} {_HINT}") from error
        chosen = _order_of_triples(path)
        rows = _rows(path, chosen)

    facts, skipped = [], []
    for line, cells, overflows in rows:
        head, tail = _reference(cells, "head"), _reference(cells, "tail")
        labelled = not is_gap(cells["relation"]) or may_mean_na(cells["relation"])
        filled = labelled and any(head) and any(tail)
        if filled and not overflows:
            facts.append(Fact(head, intern(cells["relation"]), tail, line))
        else:
            reason = "more cells than columns" if overflows else "no head, relation or tail"
            skipped.append(
                skipped_row(path, line, reason, " | ".join(map(cells.__getitem__, _REQUIRED)))
            )
    if len(skipped) > len(facts):
        raise mostly_unusable(path, "facts", skipped, len(facts))
    if not facts:
        raise InputError(f"{path.name} has no facts.")
    _refuse_two_series_of_ids(path, facts)
    told = ", ".join(f"{name} in column {column}" for name, column in chosen.items())
    return FactTable(
        facts, _na_labels(path, facts, na), skipped, told or "columns as its header names them"
    )


def _reference(cells: Mapping[str, str], role: str) -> Reference:
    given = cells[f"{role}_id"], cells[role]
    return Reference(*("" if is_gap(cell) else cell for cell in given))


def _na_labels(path: Path, facts: list[Fact], given: str) -> list[str]:
    relations = {fact.relation for fact in facts}
    try:
        na_labels = find_na_labels(relations, given)
        order_relations(relations, (), na_labels)  # Its refusal need not wait for the text.
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error
    return na_labels


def _refuse_two_series_of_ids(path: Path, facts: list[Fact]) -> None:
    """As where people and towns are each numbered from 1. A few second names are no sign of it."""
    heads = {fact.head.id: fact for fact in facts if all(fact.head)}
    tails = {fact.tail.id: fact for fact in facts if all(fact.tail)}
    both = [(heads[key], tails[key]) for key in heads if key in tails]
    unlike = [(a, b) for a, b in both if spelling(a.head.name) != spelling(b.tail.name)]
    if 2 * len(unlike) > len(both) and unlike[0][0].head.id.isdecimal():
        one, other = unlike[0]
        cause = (
            f"the id {one.head.id} is “{one.head.name}”, but on line {other.line} it is "
            f"“{other.tail.name}”. Give each entity an id of its own, or leave the ids out."
        )
        raise InputError(at_line(path, one.line, cause))


def _rows(path: Path, chosen: Mapping[str, str]) -> Iterator[Row]:
    return read_table(path, _REQUIRED, _OPTIONAL, aliases=_TITLES, chosen=chosen, lenient=True)


def _has_bare_triples(path: Path) -> bool:
    with suppress(NoTableError):
        first = header_of(path)
        return len(first) == 3 and _KNOWN_TITLES.isdisjoint(map(column_name, first))
    return False


def _order_of_triples(path: Path) -> dict[str, str]:
    """The head comes before the tail, but the relation stands in any of the three places."""
    rows = _rows(path, dict(zip(_REQUIRED, "123", strict=True)))
    line, first, _ = next(rows)
    values: dict[str, set[str]] = {name: set() for name in _REQUIRED}
    for row in rows:
        for name, seen in values.items():
            seen.add(row.cells[name])
    fewest, second, _ = sorted(values, key=lambda name: len(values[name]))
    may_be_header = all(seen.isdisjoint(first.values()) for seen in values.values())
    if may_be_header or len(values[second]) < _FEWER_RELATIONS * len(values[fewest]):
        cause = f"no header says which column is the head, the relation and the tail. {_HINT}"
        raise InputError(at_line(path, line, cause))
    roles = ["head", "tail"]
    roles.insert(_REQUIRED.index(fewest), "relation")
    return dict(zip(roles, "123", strict=True))
