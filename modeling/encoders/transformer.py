"""A pretrained transformer. A sentence's vector is the mean state of each of its two mentions."""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from modeling.arrays import Array, members_of, offsets_of, owners_and_places
from modeling.config.transformer import TransformerSettings
from modeling.encoders.backbone import Backbone
from modeling.encoders.base import FineTuning, SentenceEncoder, Sentences
from modeling.encoders.placement import upload
from modeling.errors import InputError

# What one more call of the network costs, in tokens of padding.
_CPU_CALL, _GPU_CALL = 32, 2048
_CPU_CACHE_TOKENS = 1024


class Transformer(SentenceEncoder):
    def __init__(self, settings: TransformerSettings, backbone: Backbone) -> None:
        super().__init__()
        self.backbone = backbone
        self.network = backbone.network
        self.size = 2 * backbone.width
        self.name_dropout = settings.name_dropout
        self.tuning = FineTuning(self.network, settings.fine_tuning_rate or _usual_rate(backbone))
        # Most words never occur in training, and would be left behind by those that do.
        self.network.get_input_embeddings().requires_grad_(False)
        if backbone.longest_input and settings.max_tokens + 2 > backbone.longest_input:
            raise InputError(
                f"This model needs a max_tokens of {backbone.longest_input - 2} or less."
            )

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
        words, sizes = self._words(sentences), sentences.tokens.host_sizes
        first_tokens = offsets_of(sizes)[offsets_of(counts)]
        token_counts = np.diff(first_tokens)
        lengths = 1 + token_counts + counts  # An opener, and a separator after each sentence.
        columns = 1 + owners_and_places(token_counts)[1]
        columns += np.repeat(owners_and_places(counts)[1], sizes)

        pieces, order = [], []
        for group in self._groups(lengths, words.is_cpu):
            members = members_of(first_tokens, group)
            rows = np.repeat(np.arange(len(group)), token_counts[group])
            slots = rows * lengths[group].max() + columns[members]
            chosen = words.index_select(0, upload(members, words.device))
            pieces.append(self._read(chosen, upload(slots, words.device), lengths[group]))
            order.append(members)
        back = upload(np.concatenate(order).argsort(), words.device)
        return torch.cat(pieces).index_select(0, back)

    def _groups(self, lengths: Array, on_cpu: bool) -> Iterator[Array]:
        if on_cpu:
            return by_length(lengths, _CPU_CALL, _CPU_CACHE_TOKENS)
        return by_length(lengths, _GPU_CALL, int(lengths.sum()) + _GPU_CALL)

    def _read(self, words: Tensor, slots: Tensor, lengths: Array) -> Tensor:
        """The states of `words`, which stand at these flat places of a padded batch."""
        special, device = self.backbone.special, words.device
        ids = words.new_full((len(lengths), int(lengths.max())), special.separator)
        ids[:, 0] = special.opener
        ids.view(-1).index_copy_(0, slots, words)
        mask = upload((np.arange(ids.shape[1]) < lengths[:, None]).astype(np.int64), device)
        # Not in prediction, where rounding would make a score depend on its batch.
        mixed = self.training and words.is_cuda and torch.cuda.is_bf16_supported(False)
        with torch.autocast("cuda", torch.bfloat16, enabled=mixed):
            states: Tensor = self.network(input_ids=ids, attention_mask=mask)[0]
        return states.flatten(0, 1).index_select(0, slots).float()

    def _words(self, sentences: Sentences) -> Tensor:
        if not (self.training and self.name_dropout):
            return sentences.words
        inside = sentences.distances == 0
        names = inside & inside.roll(1, dims=1) & inside.roll(-1, dims=1)  # Not their marks.
        chances = torch.rand(len(sentences.tokens), 2, device=inside.device)
        hidden = names & sentences.tokens.spread(chances < self.name_dropout).T
        return sentences.words.masked_fill(hidden.any(dim=0), self.backbone.special.blank)


def by_length(lengths: Array, padding: int, budget: int) -> Iterator[Array]:
    """Groups of rows that need at most this much padding, and padded hold at most `budget`."""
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
