"""Which words a model knows, and where their vectors come from."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from modeling.arrays import Array
from modeling.config.settings import EmbeddingSettings, EncoderSettings
from modeling.config.transformer import TransformerSettings
from modeling.corpus import Corpus
from modeling.encoders.backbone import Backbone
from modeling.errors import InputError
from modeling.training.events import TrainingError
from modeling.training.pretrained import Pretrained
from modeling.training.subwords import corpus_in_subwords
from modeling.training.vectors import SkipGram

_MIN_COUNT = 3  # Rarer words stand in for those that training never sees.


class BareWords:
    """For an encoder that tells words apart but has no vectors: theirs have no length."""

    tokens_to_train = 0

    def __init__(self, corpus: Corpus) -> None:
        self.count = int(np.count_nonzero(corpus.word_counts >= _MIN_COUNT))

    def vectors(self, on_tokens: Callable[[int], None]) -> Array:
        return np.zeros((self.count + 1, 0), dtype=np.float32)


class Subwords:
    """A pretrained transformer brings its own tokens, and its own vectors for them."""

    tokens_to_train = 0

    def __init__(self, corpus: Corpus, settings: TransformerSettings) -> None:
        try:
            self.backbone = Backbone.fetch(settings.model)
        except InputError as error:
            raise TrainingError(str(error)) from error
        self.corpus = corpus_in_subwords(corpus, self.backbone)
        weights = self.backbone.network.num_parameters()
        lengths = np.diff(self.corpus.train.token_offsets)
        cut = np.count_nonzero(lengths > settings.max_tokens) / max(len(lengths), 1)
        self.description = (
            f"The encoder starts from {settings.model} ({weights:,} weights). {cut:.0%} of the "
            f"training sentences exceed max_tokens, and are cut to {settings.max_tokens} tokens "
            "around the entities."
        )


WordSource = BareWords | Pretrained | SkipGram | Subwords


def word_source(corpus: Corpus, settings: EncoderSettings, cache: Path | None) -> WordSource:
    if isinstance(settings, TransformerSettings):
        return Subwords(corpus, settings)
    if not isinstance(settings, EmbeddingSettings):
        return BareWords(corpus)
    if corpus.word_vectors:
        return Pretrained(corpus, corpus.word_vectors, settings)
    return SkipGram(corpus, settings, cache)
