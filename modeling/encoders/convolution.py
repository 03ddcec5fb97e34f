"""CNN (Zeng et al. 2014) and PCNN (Zeng et al. 2015) over packed sentences."""

import torch
from torch import Tensor, nn

from modeling.config.settings import ConvolutionSettings
from modeling.encoders.base import SentenceEncoder, Sentences
from modeling.encoders.embedding import TokenEmbedding
from modeling.encoders.pooled_convolution import pooled_convolution


class CNN(SentenceEncoder):
    """Convolution, max pooling over the sentence, tanh."""

    pieces = 1

    def __init__(self, settings: ConvolutionSettings, word_vectors: Tensor) -> None:
        super().__init__()
        self.size = self.pieces * settings.filters
        self.width = settings.filter_width
        self.embedding = TokenEmbedding(word_vectors, settings.position_size, settings.word_dropout)
        self.filters = nn.Linear(self.width * self.embedding.size, settings.filters)

    def piece_of_tokens(self, sentences: Sentences) -> Tensor:
        """[tokens]: the piece that each is pooled in, counting through the whole batch."""
        return sentences.tokens.owner

    def forward(self, sentences: Sentences) -> Tensor:
        pooled = pooled_convolution(
            self.embedding(sentences),
            self.filters,
            sentences.tokens,
            self.piece_of_tokens(sentences),
            self.pieces,
        )
        return (2 * torch.sigmoid(2 * pooled) - 1).view(-1, self.size)  # tanh, but faster


class PCNN(CNN):
    """Pools three pieces, cut after each entity. An empty piece gives zeros."""

    pieces = 3

    def piece_of_tokens(self, sentences: Sentences) -> Tensor:
        past_head, past_tail = (sentences.distances > 0).unbind()
        return self.pieces * sentences.tokens.owner + past_head + past_tail
