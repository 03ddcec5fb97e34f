"""What every encoder receives and provides."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn

from modeling.encoders.segments import Segments


@dataclass(frozen=True)
class Sentences:
    """Sentences packed end to end."""

    words: Tensor  # [tokens] vocabulary ids
    distances: Tensor  # [2, tokens] to the head and to the tail: negative before, zero inside
    tokens: Segments  # one segment per sentence
    nudges: Tensor | None = None  # [tokens, word size], added to the word vectors

    @classmethod
    def joined(cls, runs: Sequence[Self]) -> Self:
        return cls(
            torch.cat([run.words for run in runs]),
            torch.cat([run.distances for run in runs], dim=1),
            Segments.joined([run.tokens for run in runs]),
        )

    def split(self, counts: list[int]) -> list["Sentences"]:
        """Into runs of these many sentences, without a copy."""
        runs = self.tokens.split(counts)
        rows = [run.rows for run in runs]
        words = self.words.split_with_sizes(rows)
        return list(map(Sentences, words, self.distances.split_with_sizes(rows, dim=1), runs))


class FineTuning(NamedTuple):
    """An encoder's pretrained part, which takes smaller steps than the rest."""

    network: nn.Module
    rate: float


class SentenceEncoder(nn.Module):
    """Maps `Sentences` to [sentences, size]. A sentence's vector depends on no other sentence."""

    size: int
    tuning: FineTuning | None = None

    def together(self, *runs: Sentences) -> tuple[Tensor, ...]:
        """The vectors of each run, from one pass, which is quicker than one for each."""
        vectors: Tensor = self(Sentences.joined(runs))
        return vectors.split_with_sizes([len(run.tokens) for run in runs])

    @contextmanager
    def undisturbed(self) -> Iterator[None]:
        """Without dropout, even in training."""
        training = self.training
        self.eval()
        yield
        self.train(training)
