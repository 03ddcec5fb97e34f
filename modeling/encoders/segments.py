"""Consecutive runs of rows (the tokens of sentences, the sentences of bags), handled at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import torch
from torch import Tensor
from torch.nn import functional as F


@dataclass(frozen=True)
class Segments:
    sizes: Tensor  # [segments]
    rows: int  # their sum, kept on the host so that a GPU is never asked for it

    @classmethod
    def of(cls, sizes: Tensor) -> Self:
        return cls(sizes, int(sizes.sum()))

    def __len__(self) -> int:
        return len(self.sizes)

    def to(self, device: torch.device) -> "Segments":
        return Segments(self.sizes.to(device), self.rows)

    @cached_property
    def starts(self) -> Tensor:
        """[segments]: the first row of each."""
        return self.sizes.cumsum(0) - self.sizes

    @cached_property
    def owner(self) -> Tensor:
        """[rows]: the segment that each row belongs to."""
        return torch.repeat_interleave(self.sizes, output_size=self.rows)

    @cached_property
    def place(self) -> Tensor:
        """[rows]: each row's position within its segment."""
        return torch.arange(self.rows, device=self.sizes.device) - self.spread(self.starts)

    def spread(self, values: Tensor) -> Tensor:
        """[segments, ...] -> [rows, ...]: give each row its segment's value."""
        return values.index_select(0, self.owner)

    def sum(self, values: Tensor) -> Tensor:
        """[rows, ...] -> [segments, ...]"""
        return values.new_zeros(len(self), *values.shape[1:]).index_add(0, self.owner, values)

    def sum_before(self, values: Tensor) -> Tensor:
        """[rows, ...] -> [rows, ...]: the sum of the earlier rows of the same segment."""
        before = values.cumsum(0) - values
        return before - before.index_select(0, self.spread(self.starts))

    def mean(self, values: Tensor) -> Tensor:
        """[rows, D] -> [segments, D]"""
        return self.sum(values) / self.sizes[:, None]

    def argmax(self, values: Tensor) -> Tensor:
        """[rows, D] -> [segments, D]: the row that holds each maximum."""
        rows = torch.arange(self.rows, device=values.device)
        return max_pool(values.detach(), rows, self.starts)[1]

    def softmax(self, values: Tensor) -> Tensor:
        """[rows, D] -> [rows, D], each column summing to one within a segment."""
        peaks = values.detach().gather(0, self.argmax(values))
        weights = (values - self.spread(peaks)).exp()
        return weights / self.spread(self.sum(weights))

    def weighted_sums(self, values: Tensor, weights: Tensor) -> Tensor:
        """[rows, D] and [rows, Q] -> [segments, Q, D], without a [rows, Q, D] product in memory."""
        queries = weights.shape[1]
        slots = torch.arange(queries * self.rows, device=values.device).view(queries, self.rows)
        sums = F.embedding_bag(
            slots[0].repeat(queries),
            values,
            offsets=(slots[:, :1] + self.starts).flatten(),
            mode="sum",
            per_sample_weights=weights.T.flatten(),
        )
        return sums.view(queries, len(self), -1).transpose(0, 1)


def max_pool(values: Tensor, rows: Tensor, starts: Tensor) -> tuple[Tensor, Tensor]:
    """The column maxima of `values[rows]`, split at `starts`, and the rows that hold them.

    An empty segment gives zeros and no meaningful row.
    """
    maxima, _, _, winners = torch.embedding_bag(values, rows, starts, mode=2)  # 2 is "max"
    return maxima, winners
