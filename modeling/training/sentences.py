"""From a split's arrays to the packed sentences that an encoder reads."""

import numpy as np
import torch
from torch import Tensor

from modeling.arrays import Array
from modeling.corpus import Split
from modeling.encoders.base import Sentences
from modeling.encoders.placement import upload
from modeling.encoders.segments import Segments


def cut_lengths(split: Split, max_tokens: int) -> Array:
    """[sentences]: how many tokens of each are read."""
    lengths: Array = np.diff(split.token_offsets).clip(max=max_tokens)
    return lengths


class TokenStore:
    """Keeps a split's tokens on the device. The host works only per sentence."""

    def __init__(self, split: Split, max_tokens: int, device: torch.device) -> None:
        self.split = split
        self.max_tokens = max_tokens
        self.device = device
        self.tokens = upload(split.tokens, device)

    def pack(self, indices: Array) -> Sentences:
        """These sentences end to end, each cut in a way that keeps both entities."""
        offsets = self.split.token_offsets[indices]
        lengths = self.split.token_offsets[indices + 1] - offsets
        spans = self.split.token_spans[indices].astype(np.int64)
        sizes = lengths.clip(max=self.max_tokens)
        begin, skip = _windows(lengths, spans, sizes)
        seam = sizes // 2
        spans -= begin[:, None]
        spans -= (spans - seam[:, None]).clip(0, skip[:, None])

        tokens = Segments.of(sizes, self.device)

        def of_tokens(values: Array) -> Tensor:
            return tokens.spread(upload(values, self.device))

        place = tokens.place
        sources = of_tokens(offsets + begin) + place
        if skip.any():
            sources += of_tokens(skip) * (place >= of_tokens(seam))
        distances = [
            place - place.clamp(of_tokens(start), of_tokens(end - 1))
            for start, end in spans.T.reshape(2, 2, -1)
        ]
        words = self.tokens.index_select(0, sources).long()
        return Sentences(words, torch.stack(distances), tokens)


def _windows(lengths: Array, spans: Array, sizes: Array) -> tuple[Array, Array]:
    """Where each window begins, and how many tokens it leaves out after its first half.

    A window is centred on the stretch that holds both entities. If that stretch is too long, each
    entity gets half of the window.
    """

    def around(start: Array, end: Array, size: Array) -> Array:
        begin: Array = (start - (size - (end - start)).clip(min=0) // 2).clip(0, lengths - size)
        return begin

    in_order = np.where(spans[:, :1] <= spans[:, 2:3], spans, np.roll(spans, 2, axis=1))
    first_start, first_end, second_start, second_end = in_order.T
    end = np.maximum(first_end, second_end)
    fits = end - first_start <= sizes

    half = sizes // 2
    first = np.minimum(around(first_start, first_end, half), lengths - sizes)
    skip = (around(second_start, second_end, sizes - half) - first - half).clip(min=0)
    return np.where(fits, around(first_start, end, sizes), first), np.where(fits, 0, skip)
