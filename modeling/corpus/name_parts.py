"""Where a text has a shortened name, such as a surname, in place of the full one."""

import re

from modeling.corpus.records import Span

_MOST_WORDS = 12
_WORD = re.compile(r"[^\W_]+")
_QUALIFIER = re.compile(r"(,(?! ?\d)| \().*")  # As in “Paris, Texas” and “Mercury (planet)”.
_BEFORE, _AFTER = re.compile(r"(?:(\w\w+)|\b(\w)\.) $"), re.compile(r" (\w+)")


def longest_parts(text: str, name: str, other: str) -> list[Span]:
    """The longest starts and ends of the name that stand outside the `other` entity's name."""
    words = [word.span() for word in _WORD.finditer(_QUALIFIER.sub("", name))][:_MOST_WORDS]
    taken = _spans_of(other, text)
    for length in range(len(words), 0, -1):
        spans = [
            span
            for first, last in ((words[0], words[length - 1]), (words[-length], words[-1]))
            if _is_distinctive(name[slice(*first)]) and _is_distinctive(name[slice(*last)])
            for span in _spans_of(name[first[0] : last[1]], text)
            if all(span[1] <= start or end <= span[0] for start, end in taken)
            and (length > 1 or not _in_another_name(text, span, f"{name} {other}"))
        ]
        if spans:
            return spans
    return []


def _spans_of(part: str, text: str) -> list[Span]:
    pattern = re.escape(part).replace("_", "[_ ]")
    return [found.span() for found in re.finditer(rf"(?<!\w){pattern}(?!\w)", text)]


def _is_distinctive(word: str) -> bool:
    """Not an initial, a particle or a day of the month."""
    return len(word) > 2 if word.isdecimal() else len(word) > 1 and word[0].isupper()


def _in_another_name(text: str, span: Span, known: str) -> bool:
    """The “Lane” of “Bob Lane” is not Ada Lane."""
    neighbours = _BEFORE.search(text[max(span[0] - 40, 0) : span[0]]), _AFTER.match(text, span[1])
    words = [found[found.lastindex or 0] for found in neighbours if found]
    return any(word[0].isupper() and word not in _WORD.findall(known) for word in words)
