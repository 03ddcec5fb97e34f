"""Pretrained word vectors in word2vec or GloVe form, cut down to a corpus's words."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple

import numpy as np

from modeling.arrays import Array
from modeling.errors import InputError, at_line
from modeling.textfiles import filled_lines
from modeling.unpacking import open_unpacked

MAX_SIZE = 2_000
_LONGEST_WORD = 1_000
_HEADER = re.compile(rb"(\d{1,10})[ \t]+(\d{1,10})[ \t\r]*\n")
_NOT_IN_TEXT = re.compile(rb"[^-+.,\deE\s]")

_Entries = Iterator[tuple[str, Callable[[], Array]]]  # Most vectors are never needed.


class WordVectors(NamedTuple):
    words: Array  # [V] rising indices of the corpus's words
    values: Array  # [V, size]


def read_word_vectors(path: Path, words: Iterable[str]) -> WordVectors:
    """The corpus's words are in lower case. If the file has only other cases, the first counts."""
    numbers = {word: number for number, word in enumerate(words)}
    found: dict[int, Array] = {}
    for word, parse in _entries(path):
        number = numbers.get(word.lower())
        wanted = number is not None and (word in numbers or number not in found)
        if wanted and (vector := parse()).any():
            if not np.isfinite(vector).all():
                raise InputError(f"{path.name}: the vector of “{word}” is not finite.")
            found[numbers[word.lower()]] = vector
    if not found:
        raise InputError(f"{path.name} has a vector for no word of this corpus.")
    order = sorted(found)
    return WordVectors(np.array(order), np.array([found[n] for n in order], dtype=np.float32))


def vector_size(path: Path) -> int:
    """Reads no further than the first vector."""
    for _, vector in _entries(path):
        return len(vector())
    raise InputError(f"{path.name} has no word vectors.")


def _entries(path: Path) -> _Entries:
    with open_unpacked(path) as file:
        if header := _HEADER.fullmatch(file.readline(100)):
            count, size = map(int, header.groups())
            first_values = file.peek().partition(b" ")[2][: 2 * size - 1]
            if _NOT_IN_TEXT.search(first_values):
                yield from _binary_entries(path, file, count, _checked(path, 1, size))
                return
    yield from _text_entries(path)


def _binary_entries(path: Path, file: BufferedReader, count: int, size: int) -> _Entries:
    entry = re.compile(rb"\n?([^ ]{0,%d}) (.{%d})" % (_LONGEST_WORD, 4 * size), re.DOTALL)
    content, at = b"", 0
    for number in range(1, count + 1):
        if not (found := entry.match(content, at)):
            content = content[at:] + file.read(2**20)
            if not (found := entry.match(content)):
                raise InputError(f"{path.name} is damaged or cut short at word {number:,}.")
        at = found.end()
        yield found[1].decode(errors="replace"), partial(np.frombuffer, found[2], "<f4")


def _text_entries(path: Path) -> _Entries:
    size = 0
    for number, line in filled_lines(path):
        if not size:
            cells = line.split()
            if len(cells) == 2 and all(map(str.isdecimal, cells)):
                continue  # The count and the size.
            size = _checked(path, number, len(cells) - 1)
        word, _, values = line.replace("\t", " ", 1).partition(" ")
        yield word, partial(_parse, path, number, values, size)


def _parse(path: Path, line: int, values: str, size: int) -> Array:
    cells = values.replace(",", ".").split()
    try:
        vector = np.array(cells[-size:], dtype=np.float64).astype(np.float32)
    except ValueError:
        vector = np.empty(0, dtype=np.float32)
    if len(vector) != size:
        raise InputError(at_line(path, line, f"this is not a word and its {size} numbers."))
    return vector if len(cells) == size else np.zeros(size)  # GloVe has a few words with spaces.


def _checked(path: Path, line: int, size: int) -> int:
    if not 0 < size <= MAX_SIZE:
        cause = f"word vectors are a word and 1 to {MAX_SIZE:,} numbers, separated by spaces."
        raise InputError(at_line(path, line, cause))
    return size
