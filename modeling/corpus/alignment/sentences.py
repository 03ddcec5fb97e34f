"""Cutting a paragraph into sentences, never inside a name."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import sentencex  # type: ignore[import-untyped]

from modeling.corpus.alignment.names import Mention

MAX_LENGTH = 4_000
_LOOK_AHEAD = 500  # Enough to see the rest of a name that lies across a cut.
_QUOTE = re.compile(r"""["'“”„‘’«»「」『』`](?<!\w['’](?=\w))""")  # Not an apostrophe in a word.
_LEAD = "so "
_GAP = re.compile(r"""["'”’“» ]* |["'”’」』]+""")  # What stays with the sentence before.

FindNames = Callable[[str], list[Mention]]


class Sentence(NamedTuple):
    text: str
    mentions: list[Mention]


def split_sentences(text: str, find_names: FindNames, language: str) -> Iterator[Sentence]:
    """Of a sentence longer than `MAX_LENGTH`, only the start is given.

    The text is taken a window at a time, since the splitter's time grows with its square.
    """
    start, too_long = 0, False
    while start < len(text):
        window = text[start : start + MAX_LENGTH + _LOOK_AHEAD]
        mentions = find_names(window)
        cuts = [cut for cut in _cuts(window, mentions, language) if cut <= MAX_LENGTH]
        begin, waiting = 0, mentions[::-1]
        for cut in cuts:
            sentence = window[begin:cut].lstrip()
            shift, own = cut - len(sentence), []
            while waiting and waiting[-1].start < cut:
                at, end, fit = waiting.pop()
                own.append(Mention(at - shift, end - shift, fit))
            if sentence and not too_long:
                yield Sentence(sentence.rstrip(), own)
            begin, too_long = cut, False
        if not cuts and not too_long:
            too_long = True
            yield Sentence(window, [])
        start += begin or MAX_LENGTH - _LOOK_AHEAD


def _cuts(text: str, mentions: list[Mention], language: str) -> Iterator[int]:
    # The splitter would keep whole a quotation, all that follows a stray quotation mark, and a
    # text that begins like an item of a list, with “(a)”.
    plain, end = _LEAD + _QUOTE.sub(" ", text), -len(_LEAD)
    for piece in sentencex.segment(language, plain)[:-1]:
        stop, end = end + len(piece.rstrip()), end + len(piece)
        if stop <= 0:
            continue  # The lead alone.
        gap = _GAP.match(text, stop)
        cut = gap.end() if gap else stop
        # A name or a quotation may only seem to end the sentence: “Wham! played in Leeds”.
        goes_on = text[cut : cut + 1].islower()
        if goes_on and _QUOTE.match(text, stop):
            continue
        if not any(each.start < cut < each.end + 2 * goes_on for each in mentions):
            yield cut
    yield len(text)
