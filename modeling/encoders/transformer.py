"""A pretrained transformer. A sentence's vector is the mean state of each of its two mentions."""

import math
import sys
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from modeling.arrays import Array, members_of, offsets_of, owners_and_places
from modeling.config.transformer import TransformerSettings
from modeling.encoders.backbone import Backbone
from modeling.encoders.base import FineTuning, SentenceEncoder, Sentences
from modeling.encoders.placement import upload
from modeling.encoders.segments import Segments
from modeling.errors import InputError

# What one more call of the network costs, in tokens of padding.
_CPU_CALL, _GPU_CALL = 32, 2048
CPU_CACHE_TOKENS = 1024


class Transformer(SentenceEncoder):
    def __init__(self, settings: TransformerSettings, backbone: Backbone) -> None:
        super().__init__()
        self.backbone = backbone
        self.network = backbone.network
        self.size = 2 * backbone.width
        self.settings = settings
        self.tuning = FineTuning(self.network, settings.fine_tuning_rate or _usual_rate(backbone))
        # Most words never occur in training, and would be left behind by those that do.
        self.network.get_input_embeddings().requires_grad_(False)
        if backbone.longest_input and settings.max_tokens + 2 > backbone.longest_input:
            raise InputError(
                f"This model needs a max_tokens of {backbone.longest_input - 2} or less."
            )

    def train(self, mode: bool = True) -> "Transformer":
        super().train(mode)
        self.network.train(mode and self.settings.inner_dropout)
        return self

    def forward(self, sentences: Sentences) -> Tensor:
        alone = np.ones(len(sentences.tokens), dtype=np.int64)
        return self.mentions(self.states(sentences, alone), sentences)

    def mentions(self, states: Tensor, sentences: Sentences) -> Tensor:
        """[tokens, width] -> [sentences, size]"""
        tokens, inside = sentences.tokens, (sentences.distances == 0).T.to(states.dtype)
        shares = inside / tokens.spread(tokens.sum(inside)).clamp(min=1)
        return tokens.weighted_sums(states, shares).flatten(1)

    def states(self, sentences: Sentences, counts: Array) -> Tensor:
        """[tokens, width], where each run of these many sentences is read as one passage."""
        sizes = sentences.tokens.host_sizes
        first_tokens = offsets_of(sizes)[offsets_of(counts)]
        token_counts = np.diff(first_tokens)
        words = self._words(sentences, token_counts)
        lengths = 1 + token_counts + counts  # An opener, and a separator after each sentence.
        columns = 1 + owners_and_places(token_counts)[1]
        columns += np.repeat(owners_and_places(counts)[1], sizes)

        pieces, order = [], []
        for group, width in self.batches(lengths, words.is_cpu):
            members = members_of(first_tokens, group)
            rows = np.repeat(np.arange(len(group)), token_counts[group])
            slots = rows * width + columns[members]
            chosen = words.index_select(0, upload(members, words.device))
            filled = np.arange(width) < lengths[group, None]
            pieces.append(self._read(chosen, slots, filled))
            order.append(members)
        back = upload(np.concatenate(order).argsort(), words.device)
        return torch.cat(pieces).index_select(0, back)

    def batches(self, lengths: Array, on_cpu: bool) -> list[tuple[Array, int]]:
        """The passages that go through the network together, and the length they are padded to."""
        limits = (_CPU_CALL, CPU_CACHE_TOKENS) if on_cpu else (_GPU_CALL, sys.maxsize)
        return [(group, int(lengths[group[0]])) for group in by_length(lengths, *limits)]

    def _read(self, words: Tensor, slots: Array, filled: Array) -> Tensor:
        """The states of `words`, which stand at these flat places of a batch with this mask."""
        special, places = self.backbone.special, upload(slots, words.device)
        ids = words.new_full(filled.shape, special.separator)
        ids[:, 0] = special.opener
        ids.view(-1).index_copy_(0, places, words)
        mask = upload(filled.astype(np.int64), words.device)
        # Not in prediction, where rounding would make a score depend on its batch.
        mixed = self.training and words.is_cuda and torch.cuda.is_bf16_supported(False)
        with torch.autocast("cuda", torch.bfloat16, enabled=mixed):
            states: Tensor = self.network(input_ids=ids, attention_mask=mask)[0]
        return states.flatten(0, 1).index_select(0, places).float()

    def nameless(self, sentences: Sentences) -> Sentences:
        """With the words of both mentions hidden, but not the marks around them."""
        inside, first = sentences.distances == 0, sentences.tokens.place == 0
        goes_on = inside & inside.roll(1, dims=1) & ~first
        marks = inside & ~(goes_on & goes_on.roll(-1, dims=1))
        names = inside.any(dim=0) & ~marks.any(dim=0)
        return replace(
            sentences, words=sentences.words.masked_fill(names, self.backbone.special.blank)
        )

    def _words(self, sentences: Sentences, passages: Array) -> Tensor:
        """In training, some of the passages, which have these many tokens, lose their names."""
        if not (self.training and self.settings.name_dropout):
            return sentences.words
        device = sentences.words.device
        hidden = torch.rand(len(passages), device=device) < self.settings.name_dropout
        hidden = Segments.of(passages, device).spread(hidden)
        return torch.where(hidden, self.nameless(sentences).words, sentences.words)


def by_length(lengths: Array, padding: int, budget: int) -> Iterator[Array]:
    """Groups of rows, longest first, that need at most this much padding and then fit `budget`."""
    rest = np.argsort(-lengths, kind="stable")
    while len(rest):
        longest = lengths[rest[0]]
        within = rest[: max(budget // longest, 1)]
        count = np.count_nonzero(np.cumsum(longest - lengths[within]) <= padding)
        yield rest[:count]
        rest = rest[count:]


def _usual_rate(backbone: Backbone) -> float:
    """Larger models take smaller steps: 1e-4 for MiniLM, 4e-5 for BERT base, 2e-5 for large."""
    layers = int(backbone.network.config.num_hidden_layers)
    return min(0.1 / (backbone.width * math.sqrt(layers)), 0.001)
