"""What every encoder receives and provides."""

from dataclasses import dataclass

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
