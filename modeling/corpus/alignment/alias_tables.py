"""Reading a table of the other names that entities go by."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from modeling.corpus.alignment.knowledge import KnowledgeBase, Reference
from modeling.corpus.cells import listed
from modeling.errors import InputError
from modeling.headers import NoTableError
from modeling.tables import Row, read_table

_TITLES = {
    "id": ["entity_id"],
    "name": ["entity", "entity_name", "label"],
    "alias": ["aliases", "synonym", "synonyms"],
}
# Not the comma, which many names have: “Washington, D.C.”
_SEPARATOR = re.compile(r"[|;\uff1b]")


def read_aliases(path: Path, knowledge: KnowledgeBase) -> None:
    """Rows about other entities are passed over, since such tables cover whole knowledge bases."""
    for row in _rows(path):
        knowledge.add_aliases(Reference(row.cells["id"], row.cells["name"]), _aliases(row))
    if not knowledge.aliases:
        raise InputError(f"{path.name} has no entity of the fact table, by id or by name.")


def _rows(path: Path) -> Iterator[Row]:
    with suppress(NoTableError):
        return read_table(path, ["id", "alias"], ["name"], aliases=_TITLES)
    with suppress(NoTableError):
        return read_table(path, ["id", "name"], ["alias"], aliases=_TITLES)
    return read_table(path, ["name", "alias"], ["id"], aliases=_TITLES)


def _aliases(row: Row) -> list[str]:
    cell = row.cells["alias"]
    return _SEPARATOR.split(cell) if (aliases := listed(cell)) is None else aliases
