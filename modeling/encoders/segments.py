"""Consecutive runs of rows (the tokens of sentences, the sentences of bags), handled at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn import functional as F

from modeling.arrays import Array, offsets_of
from modeling.encoders.placement import CPU, upload


@dataclass(frozen=True)
class Segments:
    sizes: Tensor  # [segments]
    host_sizes: Array  # the same, so that a GPU is never asked for them

    @classmethod
    def of(cls, sizes: ArrayLike, device: torch.device = CPU) -> Self:
        sizes = np.asarray(sizes, dtype=np.int64)
        return cls(upload(sizes, device), sizes)

    @classmethod
    def joined(cls, runs: Sequence[Self]) -> Self:
        on_host = np.concatenate([run.host_sizes for run in runs])
        return cls(torch.cat([run.sizes for run in runs]), on_host)

    def __len__(self) -> int:
        return len(self.host_sizes)

    def split(self, counts: list[int]) -> list["Segments"]:
        """Into runs of these many segments."""
        on_host = np.split(self.host_sizes, offsets_of(np.array(counts))[1:-1])
        return list(map(Segments, self.sizes.split_with_sizes(counts), on_host))

    @cached_property
    def rows(self) -> int:
        return int(self.host_sizes.sum())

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
        return values.new_zeros(len(self), *values.shape[1:]).index_add_(0, self.owner, values)

    def sum_before(self, values: Tensor) -> Tensor:
        """[rows, ...] -> [rows, ...]: the sum of the earlier rows of the same segment."""
        before = values.cumsum(0) - values
        return before - before.index_select(0, self.spread(self.starts))

    def mean(self, values: Tensor) -> Tensor:
        """[rows, D] -> [segments, D]"""
        return self.sum(values) / self.sizes[:, None]

    def max(self, values: Tensor) -> Tensor:
        """[rows, D] -> [segments, D]"""
        return maxima(values, self.owner, len(self))

    def is_first_max(self, values: Tensor) -> Tensor:
        """[rows, D] -> [rows, D] bool, true once in each column of a segment."""
        at_peak = values == self.spread(self.max(values))
        return at_peak & (self.sum_before(at_peak.long()) == 0)

    def softmax(self, values: Tensor) -> Tensor:
        """[rows, D] -> [rows, D], each column summing to one within a segment."""
        weights = (values - self.spread(self.max(values.detach()))).exp()
        return weights / self.spread(self.sum(weights))

    def logsumexp(self, values: Tensor) -> Tensor:
        """[rows, D] -> [segments, D]"""
        peaks = self.max(values.detach())
        return peaks + self.sum((values - self.spread(peaks)).exp()).log()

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


def maxima(values: Tensor, groups: Tensor, count: int) -> Tensor:
    """[rows, D] and [rows] -> [count, D]: the column maxima of each group; zeros if it is empty."""
    # With an index that is merely expanded, a CPU reduces whole rows in vector registers.
    index = groups[:, None].expand_as(values)
    empty = values.new_zeros(count, values.shape[1])
    return empty.scatter_reduce_(0, index, values, "amax", include_self=False)
