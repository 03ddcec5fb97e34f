"""A trained extractor with all that it takes to use it, and its folder of files."""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Self

import torch
from safetensors.torch import load_file, save
from torch import Tensor

from modeling.arrays import ArrayFolder
from modeling.atomic import write_atomically
from modeling.config import ENCODERS, METHODS, RunConfig
from modeling.methods.base import Extractor

FORMAT_VERSION = 1
_WEIGHTS = "model.safetensors"


@dataclass(frozen=True)
class Model:
    config: RunConfig
    relations: list[str]  # NA first
    words: list[str]  # A word's id is its index; any larger id is the unknown word.
    extractor: Extractor

    @classmethod
    def create(
        cls, config: RunConfig, relations: list[str], words: list[str], word_vectors: Tensor
    ) -> Self:
        """An untrained model. `word_vectors` has one more row than `words`, for unknown ones."""
        encoder_class = resolve_name(ENCODERS[config.encoder].implementation)
        extractor_class = resolve_name(METHODS[config.method].implementation)
        encoder = encoder_class(config.encoder_settings, word_vectors)
        extractor = extractor_class(config.method_settings, encoder, len(relations))
        return cls(config, relations, words, extractor)

    def save(self, path: Path) -> None:
        write_atomically(path / _WEIGHTS, save(self.extractor.state_dict()))
        ArrayFolder(path).write_header(
            "model",
            FORMAT_VERSION,
            config=self.config.record(),
            relations=self.relations,
            words=self.words,
        )

    @classmethod
    def open(cls, path: Path) -> Self:
        """The saved model, on the CPU."""
        header = ArrayFolder(path).header("model", FORMAT_VERSION)
        config = RunConfig.from_record(header["config"])
        blank = torch.zeros(len(header["words"]) + 1, config.encoder_settings.word_size)
        model = cls.create(config, header["relations"], header["words"], blank)
        model.extractor.load_state_dict(load_file(path / _WEIGHTS))
        model.extractor.eval()
        return model
