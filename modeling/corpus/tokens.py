"""Splitting a sentence into the words that the CNN encoders see."""

import re
from itertools import pairwise

from modeling.corpus.records import Span

# Scripts written without spaces: Thai, Lao, Burmese, Khmer, kana, Han and CJK punctuation.
UNSPACED = (
    r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff"
    r"\uf900-\ufaff\uff01-\uff9f\U00020000-\U0003ffff"
)

_LETTERS = rf"[^\W_{UNSPACED}]+"
# An underscore joins the words of a name, and each of them says something of the entity's type.
# It is a token only where it stands first, so that no mention is left without one.
_TOKEN = re.compile(rf"{_LETTERS}(?:[-'’.]{_LETTERS})*|[^\s_]|(?<!\S)_")


def tokenize(text: str, head: Span, tail: Span) -> tuple[list[str], tuple[int, int, int, int]]:
    """Lower-cased tokens, and the token spans of head and tail: start, end, start, end."""
    tokens: list[str] = []
    token_at = {0: 0}
    for start, end in pairwise(sorted({0, *head, *tail, len(text)})):
        tokens += _TOKEN.findall(text[start:end].lower())
        token_at[end] = len(tokens)
    return tokens, (token_at[head[0]], token_at[head[1]], token_at[tail[0]], token_at[tail[1]])
