"""Which of a table's columns holds what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from modeling.errors import InputError


@dataclass(frozen=True)
class Columns:
    """A column goes by its own name or an alias, unless the user has chosen one for it."""

    required: Sequence[str]
    optional: Sequence[str] = ()
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    chosen: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if unknown := [name for name in self.chosen if name not in self.names]:
            offered = ", ".join(self.names)
            raise InputError(f"“{unknown[0]}” is not a column to choose. Choose from: {offered}.")

    @property
    def names(self) -> list[str]:
        return [*self.required, *self.optional]

    @property
    def numbered(self) -> dict[str, int] | None:
        """The places, if the user gave numbers, as for a table without a header."""
        if not self.chosen or not all(map(_NUMBER.fullmatch, self.chosen.values())):
            return None
        if absent := [name for name in self.required if name not in self.chosen]:
            raise InputError(f"Also give the number of the column for {', '.join(absent)}.")
        return {name: int(number) - 1 for name, number in self.chosen.items()}

    def candidates(self, header: Sequence[str]) -> dict[str, list[int]]:
        """For each column that the header has, every place where it could be."""
        titles = [column_name(cell) for cell in header]
        free = set(titles).difference(map(column_name, self.chosen.values()))
        found = {}
        for name in self.names:
            if name in self.chosen:
                wanted = {column_name(self.chosen[name])}
            else:
                wanted = {name} & free or free.intersection(self.aliases.get(name, ()))
            if places := [place for place, title in enumerate(titles) if title in wanted]:
                found[name] = places
        return found

    def missing(self, header: Sequence[str]) -> list[str]:
        """The titles that the header lacks."""
        found = self.candidates(header)
        needed = dict.fromkeys([*self.required, *self.chosen])
        return [self.chosen.get(name, name) for name in needed if name not in found]

    def places(self, header: Sequence[str]) -> dict[str, int]:
        """Raises ValueError where that would be a guess."""
        found = self.candidates(header)
        for name, places in found.items():
            if len(places) > 1:
                first, second = (column_name(header[place]) for place in places[:2])
                if first == second:
                    raise ValueError(f"two columns are named “{first}”.")
                raise ValueError(f"“{first}” and “{second}” could each be the {name}. Rename one.")
        return {name: place for name, [place] in found.items()}


_NUMBER = re.compile(r"[1-9][0-9]{0,3}")


def column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().casefold())


def parse_choice(text: str) -> dict[str, str]:
    """`text=Sentence,head=Who` as a dictionary. A title may have commas in it."""
    chosen = {}
    for part in re.split(r"[,;](?=\s*[\w -]+=)", text) if text.strip() else ():
        name, _, title = (piece.strip() for piece in part.partition("="))
        if not title or column_name(name) in chosen:
            raise InputError("Columns are given once each, as in head=Subject,tail=Object.")
        chosen[column_name(name)] = title
    return chosen
