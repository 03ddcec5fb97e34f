"""Skip-gram with negative sampling (Mikolov et al. 2013), as small matrix products.

The text is cut into blocks. All words of a block are scored against each other, and against noise
words that they share (Ji et al. 2016).
"""

import numpy as np
import torch
from torch import Tensor

from modeling.arrays import Array, owners_and_places

_WINDOW, _NEGATIVES, _SAMPLE, _NOISE_POWER = 5, 5, 1e-3, 0.75  # word2vec's defaults
_BLOCK, _NOISE_WORDS, _BLOCKS_PER_STEP = 32, 16, 128
_LEARNING_RATE = 0.05


class SkipGramLearner:
    def __init__(self, counts: Array, size: int, rng: np.random.Generator) -> None:
        """`counts` are of the words 0, 1, ... Any other word is passed over."""
        self.rng = rng
        rarity = _SAMPLE * counts.sum() / counts
        self.keep_chances = np.append(np.sqrt(rarity) + rarity, 0)
        noise = counts**_NOISE_POWER
        self.noise_bounds = np.cumsum(noise / noise.sum())[:-1]
        start = rng.uniform(-1, 1, (len(counts), size)).astype(np.float32) / size
        self.words = _AdagradRows(torch.from_numpy(start))
        self.contexts = _AdagradRows(torch.zeros(len(counts), size))

        # How often a window of random width holds each pair of places in a block.
        apart = (torch.arange(_BLOCK)[:, None] - torch.arange(_BLOCK)).abs()
        self.nearness = ((_WINDOW + 1 - apart) / _WINDOW).clamp(min=0).fill_diagonal_(0)

    @property
    def vectors(self) -> Array:
        return self.words.table.numpy()

    def read(self, tokens: Array, lengths: Array) -> None:
        """Learn from sentences of these lengths, packed end to end."""
        chances = self.keep_chances.take(tokens, mode="clip")
        kept = self.rng.random(len(tokens)) < chances
        words, sentences = tokens[kept].astype(np.int64), owners_and_places(lengths)[0][kept]
        padding = -len(words) % _BLOCK  # Each a sentence of its own, and so without neighbours.
        words = np.append(words, np.zeros(padding, np.int64)).reshape(-1, _BLOCK)
        sentences = np.append(sentences, -1 - np.arange(padding)).reshape(-1, _BLOCK)
        noise = self.noise_bounds.searchsorted(self.rng.random((len(words), _NOISE_WORDS)))
        for first in range(0, len(words), _BLOCKS_PER_STEP):
            step = slice(first, first + _BLOCKS_PER_STEP)
            self._learn(*(torch.from_numpy(blocks[step]) for blocks in (words, sentences, noise)))

    def _learn(self, words: Tensor, sentences: Tensor, noise: Tensor) -> None:
        """[blocks, block] twice, and [blocks, noise words]."""
        others = torch.cat([words, noise], dim=1)
        centres, contexts = self.words.look_up(words), self.contexts.look_up(others)
        near = torch.where(sentences[:, :, None] == sentences[:, None], self.nearness, 0)

        gains = (centres @ contexts.mT).sigmoid_().neg_()  # of the log-likelihood, by each score
        gains[:, :, :_BLOCK].add_(1).mul_(near)
        gains[:, :, _BLOCK:].mul_(near.sum(2, keepdim=True) * (_NEGATIVES / _NOISE_WORDS))
        self.words.ascend(words, gains @ contexts)
        self.contexts.ascend(others, gains.mT @ centres)


class _AdagradRows:
    """One step size for each row: a plain sum of a common word's many gradients would overshoot."""

    def __init__(self, table: Tensor) -> None:
        self.table = table
        self.squares = torch.full([len(table)], 1e-8)

    def look_up(self, rows: Tensor) -> Tensor:
        return torch.embedding(self.table, rows)

    def ascend(self, rows: Tensor, gradients: Tensor) -> None:
        rows, gradients = rows.flatten(), gradients.flatten(0, 1)
        self.squares.index_add_(0, rows, gradients.square().mean(1))
        sizes = _LEARNING_RATE * self.squares.index_select(0, rows).rsqrt_()
        self.table.index_add_(0, rows, gradients.mul_(sizes[:, None]))
