"""The input layer: a word vector and two position vectors for each token."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from modeling.encoders.base import Sentences

MAX_DISTANCE = 30  # words further from an entity than this share one position vector


class TokenEmbedding(nn.Module):
    """The last row of `word_vectors` stands for every id beyond the table: the unknown word."""

    def __init__(self, word_vectors: Tensor, position_size: int, word_dropout: float) -> None:
        super().__init__()
        self.size = word_vectors.shape[1] + 2 * position_size
        self.word_dropout = word_dropout
        self.words = nn.Parameter(word_vectors.clone())
        self.positions = nn.Parameter(_position_vectors(position_size).repeat(2, 1))

    def forward(self, sentences: Sentences) -> Tensor:
        """[tokens, size]"""
        return torch.cat([self._words(sentences.words), self._positions(sentences)], dim=1)

    def _words(self, words: Tensor) -> Tensor:
        unknown = len(self.words) - 1
        words = words.clamp(max=unknown)
        if self.training:
            hidden = torch.rand(len(words), device=words.device) < self.word_dropout
            words = words.masked_fill(hidden, unknown)
        # One lookup per distinct word leaves the optimiser one gradient row for each.
        distinct, occurrences = torch.unique(words, return_inverse=True)
        return F.embedding(distinct, self.words, sparse=True).index_select(0, occurrences)

    def _positions(self, sentences: Sentences) -> Tensor:
        place = sentences.tokens.place[:, None]  # [tokens, 1]
        start, end = sentences.tokens.spread(sentences.spans).unbind(2)  # [tokens, 2] each
        distance = place - place.clamp(start, end - 1)  # zero all through a mention
        rows = distance.clamp(-MAX_DISTANCE, MAX_DISTANCE) + MAX_DISTANCE
        rows[:, 1] += len(self.positions) // 2  # the tail has the table's second half
        return self.positions.index_select(0, rows.flatten()).view(len(rows), -1)


def _position_vectors(size: int) -> Tensor:
    """[distances, size]: starting values that already say "inside", "which side" and "how near".

    Random ones make a filter learn each distance on its own, which a small corpus cannot teach.
    """
    distance = torch.arange(-MAX_DISTANCE, MAX_DISTANCE + 1)[:, None]
    scaled = distance / torch.logspace(1, 3.5, size - 1, base=2)  # over 2 to 11 words
    side, nearness = scaled[:, 0::2].tanh(), 2 * (-scaled[:, 1::2].abs()).exp() - 1
    return torch.cat([3.0 * (distance == 0), side, nearness], dim=1)
