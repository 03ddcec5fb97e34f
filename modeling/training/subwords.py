"""A corpus in a transformer's own tokens, with a mark on either side of each mention."""

import re
from array import array
from dataclasses import replace
from itertools import batched
from typing import cast

import numpy as np

from modeling.arrays import Strings, offsets_of
from modeling.corpus import Corpus, Split
from modeling.corpus.store import SPLITS
from modeling.encoders.backbone import Backbone

# Every vocabulary has these, so they need no training (Zhou and Chen 2022).
_MARKS = "@", "@", "#", "#"
_ESCAPES = {"_": " ", "-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]"}
_ESCAPE = re.compile("|".join(_ESCAPES), re.IGNORECASE | re.ASCII)
_SENTENCES_AT_ONCE = 2000


def corpus_in_subwords(corpus: Corpus, backbone: Backbone) -> Corpus:
    splits = {name: in_subwords(getattr(corpus, name), backbone) for name in SPLITS}
    return replace(corpus, words=Strings.of([]), **splits)  # type: ignore[arg-type]


def in_subwords(split: Split, backbone: Backbone) -> Split:
    """A mention's span includes its marks."""
    tokenizer = backbone.tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "[SEP]" in a sentence is only text.
    tokens, lengths, marks = array("i"), array("i"), array("i")
    rows = zip(split.texts, split.character_spans, strict=True)
    for some in batched(rows, _SENTENCES_AT_ONCE):
        texts, places = zip(*(marked(text, spans.tolist()) for text, spans in some), strict=True)
        encodings = tokenizer.encode_batch(texts, add_special_tokens=False)
        for encoding, four in zip(encodings, places, strict=True):
            tokens.extend(encoding.ids)
            lengths.append(len(encoding))
            marks.extend(cast(int, encoding.char_to_token(place)) for place in four)
    return replace(
        split,
        tokens=np.asarray(tokens),
        token_offsets=offsets_of(np.asarray(lengths)),
        token_spans=np.asarray(marks).reshape(-1, 4) + np.array([0, 1, 0, 1], dtype=np.int32),
    )


def marked(text: str, spans: list[int]) -> tuple[str, list[int]]:
    """The text with its four marks, and the character at which each stands."""
    written, places, read = "", [0] * 4, 0
    # Where two marks meet, a mention ends before the next begins, and the inner one ends first.
    for mark in sorted(range(4), key=lambda n: (spans[n], n % 2 == 0, -spans[n ^ 1])):
        written = f"{written} {_plain(text[read : spans[mark]])}".strip() + f" {_MARKS[mark]}"
        written = written.lstrip()
        places[mark], read = len(written) - 1, spans[mark]
    return f"{written} {_plain(text[read:])}".rstrip(), places


def _plain(text: str) -> str:
    return " ".join(_ESCAPE.sub(lambda found: _ESCAPES[found[0].lower()], text).split())
