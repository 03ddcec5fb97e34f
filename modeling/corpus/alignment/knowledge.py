"""The entities, their names and the facts between them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from modeling.corpus.alignment.names import Name, folded
from modeling.corpus.alignment.texts import tidy
from modeling.corpus.rows import Pair


class Reference(NamedTuple):
    """An entity as a table's row gives it. Either part may be blank."""

    id: str
    name: str


class Fact(NamedTuple):
    head: Reference
    relation: str
    tail: Reference
    line: int


class KnowledgeBase:
    """Without an id, a name stands for one entity however it is typed."""

    def __init__(self, facts: list[Fact], na_labels: Collection[str]) -> None:
        self.names: dict[str, set[str]] = defaultdict(set)
        self.aliases: dict[str, set[str]] = defaultdict(set)
        self.alias_rows_passed_over = 0
        self._by_spelling: dict[str, set[str]] = defaultdict(set)
        references = {reference for fact in facts for reference in (fact.head, fact.tail)}
        self._given_ids = {reference.id for reference in references}
        # Sorted, so that the order of rows decides nothing, and with the ids first.
        entities = {
            reference: self._enter(reference)
            for reference in sorted(references, key=lambda each: (not each.id, each))
        }
        self.relations: dict[Pair, tuple[str, ...]] = {}
        for head, relation, tail, _ in facts:
            pair = entities[head], entities[tail]
            known = self.relations.get(pair, ())
            if relation not in known and relation not in na_labels:
                self.relations[pair] = (*known, relation)

    def add_aliases(self, reference: Reference, aliases: Iterable[str]) -> None:
        """A row with an id and a name also names that id."""
        key = reference.id or reference.name
        if key in self.names:
            entities = {key}
        else:
            # Under an unknown id, a namesake with an id of its own is someone else.
            entities = self._spelled(key) or self._spelled(reference.name) - self._given_ids
        self.alias_rows_passed_over += not entities
        for entity in entities:
            self.aliases[entity].update(filter(None, map(as_name, aliases)))
            if reference.id and (name := as_name(reference.name)):
                self.names[entity] = self.names[entity] - {as_name(key)} | {name}

    def all_names(self) -> Iterator[Name]:
        for entity in sorted(self.names):
            for text in sorted(self.names[entity].union(self.aliases.get(entity, ()))):
                yield Name(text, entity)

    def shown_names(self) -> dict[str, str]:
        return {entity: min(names) for entity, names in self.names.items()}

    def is_in_capitals(self) -> bool:
        """Every name is, and not because all of them are acronyms."""
        names = [name for names in self.names.values() for name in names]
        return "".join(names).isupper() and any(" " in name and name.isupper() for name in names)

    def either_way(self, pair: Pair) -> tuple[str, ...]:
        return self.relations.get(pair, ()) + self.relations.get((pair[1], pair[0]), ())

    def _spelled(self, name: str) -> set[str]:
        return self._by_spelling.get(folded(as_name(name)), set())

    def _enter(self, reference: Reference) -> str:
        name = as_name(reference.name)
        if not name and reference.id in self.names:
            return reference.id
        alike = self._by_spelling[folded(name or reference.id)]
        entity = reference.id or (min(alike) if len(alike) == 1 else tidy(reference.name))
        alike.add(entity)
        self.names[entity].add(name or entity)
        return entity


def as_name(cell: str) -> str:
    return tidy(cell.replace("_", " "))
