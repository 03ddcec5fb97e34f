"""CNN (Zeng et al. 2014) and PCNN (Zeng et al. 2015) over packed sentences."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from modeling.config.settings import ConvolutionSettings
from modeling.encoders.base import SentenceEncoder, Sentences
from modeling.encoders.embedding import TokenEmbedding
from modeling.encoders.segments import max_pool


class CNN(SentenceEncoder):
    """Convolution, max pooling over the sentence, tanh."""

    pieces = 1

    def __init__(self, settings: ConvolutionSettings, word_vectors: Tensor) -> None:
        super().__init__()
        self.size = self.pieces * settings.filters
        self.width = settings.filter_width
        self.embedding = TokenEmbedding(word_vectors, settings.position_size, settings.word_dropout)
        self.filters = nn.Linear(self.width * self.embedding.size, settings.filters)

    def piece_starts(self, sentences: Sentences) -> Tensor:
        """[sentences, pieces]: where each pooled piece begins within its sentence."""
        return sentences.spans.new_zeros(len(sentences.spans), 1)

    def forward(self, sentences: Sentences) -> Tensor:
        tokens = sentences.tokens
        embedded = self.embedding(sentences)  # [tokens, E]

        # Zero rows around each sentence keep a filter from reading into the next one.
        gap = self.width // 2
        rows = torch.arange(tokens.rows, device=embedded.device) + gap * tokens.owner
        spaced = embedded.new_zeros(tokens.rows + gap * (len(tokens) + 1), embedded.shape[1])
        spaced = spaced.index_copy(0, rows + gap, embedded)  # window `rows[t]` centres on token t

        starts = self.piece_starts(sentences)
        pooled = _PooledConvolution.apply(  # type: ignore[no-untyped-call]
            spaced, self.filters.weight, rows, (tokens.starts[:, None] + starts).flatten()
        )
        vectors = torch.tanh(pooled + self.filters.bias).view(len(tokens), self.pieces, -1)
        occupied = starts < tokens.sizes[:, None]
        occupied[:, :-1] &= starts[:, :-1] < starts[:, 1:]
        return (vectors * occupied[:, :, None]).flatten(1)


class PCNN(CNN):
    """Pools three pieces, cut after each entity. An empty piece gives zeros."""

    pieces = 3

    def piece_starts(self, sentences: Sentences) -> Tensor:
        return F.pad(sentences.spans[:, :, 1].sort(dim=1).values, (1, 0))


class _PooledConvolution(torch.autograd.Function):
    """Convolution and max pooling as one step, since only the winning windows have a gradient.

    The caller must zero the outputs of empty pieces.
    """

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, rows: Tensor, starts: Tensor) -> Tensor:
        width = weight.shape[1] // inputs.shape[1]
        windows = inputs.unfold(0, width, 1).transpose(1, 2).flatten(1).contiguous()  # [T, w * E]
        pooled, winners = max_pool(windows @ weight.T, rows, starts)  # [pieces, filters]
        ctx.save_for_backward(windows, weight, winners.clamp(min=0))
        ctx.width = width
        return pooled

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor, None, None]:
        windows, weight, winners = ctx.saved_tensors
        # A filter's gradient is a weighted sum of the few windows at which it won.
        grad_weight = F.embedding_bag(
            winners.T.contiguous(), windows, mode="sum", per_sample_weights=grad.T.contiguous()
        )
        grad_features = grad.new_zeros(len(windows), len(weight)).scatter_add_(0, winners, grad)
        grad_inputs = grad.new_zeros(len(windows) + ctx.width - 1, weight.shape[1] // ctx.width)
        for shift, taps in enumerate(weight.chunk(ctx.width, dim=1)):
            grad_inputs[shift : shift + len(windows)].addmm_(grad_features, taps)
        return grad_inputs, grad_weight, None, None
