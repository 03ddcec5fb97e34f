"""What every encoder receives and provides."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from modeling.encoders.segments import Segments


@dataclass(frozen=True)
class Sentences:
    """Sentences packed end to end."""

    words: Tensor  # [tokens] vocabulary ids
    tokens: Segments  # one segment per sentence
    spans: Tensor  # [sentences, 2, 2]: head then tail, each [start, end) within its sentence

    def to(self, device: torch.device) -> "Sentences":
        return Sentences(self.words.to(device), self.tokens.to(device), self.spans.to(device))


class SentenceEncoder(nn.Module):
    """Maps `Sentences` to [sentences, size]. A sentence's vector depends on no other sentence."""

    size: int
