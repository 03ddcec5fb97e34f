"""What every encoder receives and provides."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from modeling.encoders.segments import Segments


@dataclass(frozen=True)
class Sentences:
    """Sentences packed end to end."""

    words: Tensor  # [tokens] vocabulary ids
    distances: Tensor  # [2, tokens] to the head and to the tail: negative before, zero inside
    tokens: Segments  # one segment per sentence

    def split(self, counts: list[int]) -> list["Sentences"]:
        """Into runs of these many sentences, without a copy."""
        runs = self.tokens.split(counts)
        rows = [run.rows for run in runs]
        words = self.words.split_with_sizes(rows)
        return list(map(Sentences, words, self.distances.split_with_sizes(rows, dim=1), runs))


class SentenceEncoder(nn.Module):
    """Maps `Sentences` to [sentences, size]. A sentence's vector depends on no other sentence."""

    size: int

    def together(self, *runs: Sentences) -> tuple[Tensor, ...]:
        """The vectors of each run, from one pass, which is quicker than one for each."""
        joined = Sentences(
            torch.cat([run.words for run in runs]),
            torch.cat([run.distances for run in runs], dim=1),
            Segments.joined([run.tokens for run in runs]),
        )
        vectors: Tensor = self(joined)
        return vectors.split_with_sizes([len(run.tokens) for run in runs])
