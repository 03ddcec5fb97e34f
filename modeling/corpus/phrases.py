"""Finding a phrase in packed UTF-8 strings, in any letter case, without decoding them.

`re` would hold the interpreter's lock while it scans, and so stall every other request.
NumPy releases the lock, and takes no Python step for each match.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import pairwise, product
from unicodedata import normalize

import numpy as np

from modeling.arrays import Array, Strings
from modeling.corpus.records import Span
from modeling.corpus.spellings import spelling
from modeling.textfiles import printable

_BYTES_AT_ONCE = 2**19
_BYTES_SAMPLED = 2**12
_END_OF_CASED_SCRIPTS = 0x1F000
_SPACES = ["_", "  ", "\N{NO-BREAK SPACE}", "\N{IDEOGRAPHIC SPACE}"]

Letter = list[bytes]  # Every way to write one letter of a phrase.


class Phrase:
    """False if nothing but spaces was typed."""

    def __init__(self, typed: str) -> None:
        folded = spelling(re.sub("[İı]", "i", normalize("NFC", printable(typed))))
        # "ss" counts as one letter, so that it finds "ß".
        longer = sorted((each for each in _unfolded() if len(each) > 1), key=len, reverse=True)
        self._letters = [_ways(each) for each in re.findall("|".join([*longer, "."]), folded)]

    def __bool__(self) -> bool:
        return bool(self._letters)

    def within(self, strings: Strings) -> Array:
        """Whether each string has the phrase."""
        found = np.zeros(len(strings), dtype=bool)
        cuts = np.searchsorted(strings.offsets, range(0, len(strings.data), _BYTES_AT_ONCE))
        for first, last in pairwise(sorted({*cuts.tolist(), len(strings)})):
            offsets = strings.offsets[first : last + 1] - strings.offsets[first]
            piece = strings.data[strings.offsets[first] : strings.offsets[last]]
            data = np.insert(piece, offsets, 0)  # No phrase has a NUL, so no match crosses one.
            marks = np.zeros(len(data), dtype=bool)
            marks[self._before_matches(data)] = True
            separators = offsets[:-1] + np.arange(last - first)
            found[first:last] = np.logical_or.reduceat(marks, separators)
        return found

    def span_in(self, text: str) -> Span | None:
        """Its first place in one text."""
        ways = ("|".join(re.escape(way.decode()) for way in letter) for letter in self._letters)
        match = re.search("".join(f"(?:{each})" for each in ways), text)
        return match.span() if match else None

    def _before_matches(self, data: Array) -> Array:
        """From each place of the rarest letter, reads on to the phrase's end, then back over it."""
        letters, sample = self._letters, data[:_BYTES_SAMPLED].tobytes()
        rarest = int(np.argmin([sum(map(sample.count, letter)) for letter in letters]))
        last_bytes = {way[-1] for way in letters[rarest]}  # Whole scripts share their first.
        places = np.concatenate([np.flatnonzero(data == byte) for byte in last_bytes])
        ends = _read(data, places + 1, letters[rarest + 1 :], step=1)
        return _read(data, ends - 1, reversed(letters), step=-1)


def _read(data: Array, places: Array, letters: Iterable[Letter], step: int) -> Array:
    """Where reading has come to, from those places at which the letters stand."""
    for letter in letters:
        reached = []
        for way in letter:
            left = places
            for byte in way[::step]:
                left = left.compress(data.take(left) == byte) + step
            reached.append(left)
        places = np.concatenate(reached)
    return places


def _ways(folded: str) -> Letter:
    """In each case, and with its accent joined or apart."""
    cases = product(*([each, *_unfolded().get(each, ())] for each in folded))
    written = {*map("".join, cases), *_unfolded().get(folded, ())}
    ways = written | {normalize("NFD", each) for each in written}
    return sorted((each.encode() for each in ways), key=len, reverse=True)


@cache
def _unfolded() -> dict[str, list[str]]:
    """What else is folded to each letter."""
    others = defaultdict(list, {" ": _SPACES, "i": ["İ", "ı"]})
    for character in map(chr, range(_END_OF_CASED_SCRIPTS)):
        if character.casefold() != character:
            others[character.casefold()].append(character)
    return dict(others)
