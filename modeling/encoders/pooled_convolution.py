"""Convolution and max pooling as one step, since only the winning windows have a gradient."""

import math
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from modeling.encoders.segments import Segments, maxima
from modeling.encoders.sorting import sort_rows

_ROUNDING = 128  # A kernel is prepared for each length, so lengths are made to recur.
_INTEGERS = {torch.float32: torch.int32, torch.float64: torch.int64}


class _Layout(NamedTuple):
    """The tokens on one line, with zeros between sentences so that no filter reads two."""

    tokens: Segments
    windows: Tensor  # [tokens]: where on the line the window around each begins
    pieces: Tensor  # [line's windows]: the piece of each, or a spare one if it is around no token
    piece_count: int


def pooled_convolution(
    embedded: Tensor, filters: nn.Linear, tokens: Segments, pieces: Tensor, per_sentence: int
) -> Tensor:
    """[tokens, E] -> [sentences × per_sentence, filters]. `pieces` [tokens] gives each its row."""
    width = filters.in_features // embedded.shape[1]
    layout = _lay_out(tokens, pieces, per_sentence * len(tokens), gap=width // 2)
    kernel = filters.weight.view(filters.out_features, width, -1)
    if not torch.is_grad_enabled():
        return _pool(_convolve(_line_up(embedded, layout, width), kernel, filters.bias), layout)
    pooled: Tensor = _Trainable.apply(embedded, kernel, filters.bias, layout)
    return pooled


def _lay_out(tokens: Segments, pieces: Tensor, piece_count: int, gap: int) -> _Layout:
    length = math.ceil((tokens.rows + gap * len(tokens)) / _ROUNDING) * _ROUNDING
    windows = torch.arange(tokens.rows, device=pieces.device).add_(tokens.owner, alpha=gap)
    of_windows = pieces.new_full([length], piece_count).scatter_(0, windows, pieces)
    return _Layout(tokens, windows, of_windows, piece_count)


class _Trainable(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, embedded: Tensor, kernel: Tensor, bias: Tensor, layout: _Layout
    ) -> Tensor:
        line = _line_up(embedded, layout, kernel.shape[1])
        features = _convolve(line, kernel, bias)

        # Finding where a maximum is takes twenty times as long as finding it. So each feature
        # carries its place in the sentence, from 1, in the last bits of its mantissa.
        tokens, integer = layout.tokens, _INTEGERS[features.dtype]
        mask = (1 << int(tokens.host_sizes.max()).bit_length()) - 1
        places = torch.zeros_like(layout.pieces).scatter_(0, layout.windows, tokens.place + 1)
        features.view(integer).bitwise_and_(~mask).bitwise_or_(places[:, None].to(integer))
        pooled = _pool(features, layout)

        ctx.save_for_backward(line, kernel, pooled.view(integer) & mask)
        ctx.layout = layout
        return pooled

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        line, kernel, places = ctx.saved_tensors
        tokens, windows, pieces, _ = ctx.layout
        grad = grad * (places[:, :1] > 0)  # An empty piece has no winner.
        places = (places - 1).clamp_(min=0).view(len(tokens), -1)  # [sentences, pieces × filters]
        first = windows.index_select(0, tokens.starts).to(places.dtype)[:, None]
        winners = (first + places).clamp_(max=len(pieces) - 1)  # A NaN may lose its last bits.

        grad_kernel = _kernel_gradient(grad, winners.view_as(grad), line, kernel.shape[1])
        grad_line = _line_gradient(grad.view_as(places), places, first, kernel, len(pieces))
        grad_embedded = grad_line.index_select(0, windows + kernel.shape[1] // 2)
        return grad_embedded, grad_kernel.view_as(kernel), grad.sum(0), None


def _kernel_gradient(grad: Tensor, winners: Tensor, line: Tensor, width: int) -> Tensor:
    """For each filter, a weighted sum of the windows at which it won."""
    contents = line.unfold(0, width, 1).mT.flatten(1).contiguous()  # [windows, width × E]
    return F.embedding_bag(
        winners.T.contiguous(), contents, mode="sum", per_sample_weights=grad.T.contiguous()
    )


def _line_gradient(
    grad: Tensor, places: Tensor, first: Tensor, kernel: Tensor, windows: int
) -> Tensor:
    """For each window, a weighted sum of the filters that it won. Overlapping ones add up."""
    filters, width, size = kernel.shape
    places, columns = sort_rows(places)
    every_window = torch.arange(windows, dtype=places.dtype, device=places.device)
    grad_windows = F.embedding_bag(
        columns.flatten(),
        kernel.flatten(1).repeat(grad.shape[1] // filters, 1),
        offsets=torch.searchsorted((first + places).flatten(), every_window, out_int32=True),
        mode="sum",
        per_sample_weights=grad.gather(1, columns.long()).flatten(),
    )
    grad_line = grad.new_zeros(windows + width - 1, size)
    for shift, taps in enumerate(grad_windows.chunk(width, dim=1)):
        grad_line[shift : shift + windows].add_(taps)
    return grad_line


def _line_up(embedded: Tensor, layout: _Layout, width: int) -> Tensor:
    line = embedded.new_zeros(len(layout.pieces) + width - 1, embedded.shape[1])
    return line.index_copy_(0, layout.windows + width // 2, embedded)


def _convolve(line: Tensor, kernel: Tensor, bias: Tensor) -> Tensor:
    """[length, E] and [filters, width, E] -> [length - width + 1, filters]"""
    return F.conv2d(_as_image(line[None]), _as_image(kernel), bias)[0, :, 0].T


def _as_image(rows: Tensor) -> Tensor:
    """[N, length, channels] as channels-last images one pixel high, which need no copy."""
    return rows[:, None].permute(0, 3, 1, 2)


def _pool(features: Tensor, layout: _Layout) -> Tensor:
    return maxima(features, layout.pieces, layout.piece_count + 1)[:-1]
