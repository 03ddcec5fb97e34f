"""Folders of memory-mapped arrays, and rows of unequal length packed end to end."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from modeling.errors import InputError

Array = NDArray[Any]

_ROWS_PER_COPY = 10_000


def offsets_of(lengths: Array) -> Array:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def owners_and_places(lengths: Array) -> tuple[Array, Array]:
    """For each position of rows packed end to end: its row, and its place within that row."""
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return owners, np.arange(len(owners)) - offsets_of(lengths)[owners]


def members_of(offsets: Array, rows: Array) -> Array:
    """The flat positions that the given rows cover, row after row."""
    starts = offsets[rows]
    lengths = offsets[rows + 1] - starts
    packed = offsets_of(lengths)
    members: Array = np.arange(packed[-1]) + np.repeat(starts - packed[:-1], lengths)
    return members


def take_rows(values: Array, offsets: Array, rows: Array) -> tuple[Array, Array]:
    """The given rows of a packed array, packed anew: values and offsets."""
    packed = offsets_of(offsets[rows + 1] - offsets[rows])
    taken = np.empty(packed[-1], dtype=values.dtype)
    # In pieces, because the positions take up to eight times the memory of the values.
    for first in range(0, len(rows), _ROWS_PER_COPY):
        piece = values[members_of(offsets, rows[first : first + _ROWS_PER_COPY])]
        taken[packed[first] : packed[first] + len(piece)] = piece
    return taken, packed


def bounded_slices(costs: Array, budget: int, most: int) -> Iterator[slice]:
    """Consecutive runs of at most `most` items within the budget. A dearer item goes alone."""
    spent = offsets_of(costs)
    start = 0
    while start < len(costs):
        affordable = int(np.searchsorted(spent, spent[start] + budget, side="right")) - 1
        stop = max(min(affordable, start + most), start + 1)
        yield slice(start, stop)
        start = stop


def sorted_order(first: Array, *tiebreakers: Array) -> Array:
    """The rows by rising keys. Several times as fast as `lexsort`, whose sorts must be stable."""
    order = first.argsort()
    if not tiebreakers:
        return order
    in_order = first[order]
    repeats = np.concatenate([[False], in_order[1:] == in_order[:-1], [False]])
    tied = np.flatnonzero((repeats[:-1] | repeats[1:])[: len(order)])
    rows, group = order[tied], np.cumsum(~repeats[tied])
    inner = sorted_order(*(key[rows] for key in tiebreakers))
    regrouped = np.sort(group[inner] << 32 | np.arange(len(rows))) & 0xFFFFFFFF
    order[tied] = rows[inner[regrouped]]
    return order


def text_hash(text: str) -> int:
    """64 bits that are the same in every process."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest())


def fingerprint(arrays: Iterable[Array]) -> str:
    digest = blake2b(digest_size=8)
    for array in arrays:
        digest.update(array.ravel().data)
    return digest.hexdigest()


@dataclass(frozen=True)
class Strings:
    """A list of strings held as UTF-8 bytes, not as Python objects."""

    data: Array
    offsets: Array

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        encoded = [string.encode() for string in strings]
        lengths = np.fromiter(map(len, encoded), dtype=np.int64, count=len(encoded))
        return cls(np.frombuffer(b"".join(encoded), dtype=np.uint8), offsets_of(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        return self.data[self.offsets[index] : self.offsets[index + 1]].tobytes().decode()

    def __iter__(self) -> Iterator[str]:
        return (self[index] for index in range(len(self)))

    def take(self, rows: Array) -> Self:
        return type(self)(*take_rows(self.data, self.offsets, rows))


@dataclass(frozen=True)
class ArrayFolder:
    """One `.npy` file per array, beside a JSON header that carries the format's version."""

    path: Path

    def write(self, columns: Mapping[str, Array | Strings]) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        for name, column in columns.items():
            if isinstance(column, Strings):
                self.write({f"{name}.data": column.data, f"{name}.offsets": column.offsets})
            else:
                np.save(self.path / f"{name}.npy", column, allow_pickle=False)

    def array(self, name: str) -> Array:
        return np.asarray(np.load(self.path / f"{name}.npy", mmap_mode="r"))

    def strings(self, name: str) -> Strings:
        return Strings(self.array(f"{name}.data"), self.array(f"{name}.offsets"))

    def write_header(self, kind: str, version: int, **fields: object) -> None:
        header = json.dumps({"format_version": version, **fields}, allow_nan=False)
        (self.path / f"{kind}.json").write_text(header, encoding="utf-8")

    def header(self, kind: str, version: int) -> dict[str, Any]:
        name = f"{self.path.name}/{kind}.json"
        try:
            header: dict[str, Any] = json.loads((self.path / f"{kind}.json").read_bytes())
            newer = header["format_version"] > version
        except (FileNotFoundError, KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"The stored file {name} is missing or damaged. A backup can restore it."
            ) from error
        if newer:
            raise InputError(f"{name} was saved by a newer DSRE. Upgrade to open it.")
        return header
