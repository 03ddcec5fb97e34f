"""A trained extractor with all that it takes to use it, and its folder of files."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor

from modeling.arrays import ArrayFolder
from modeling.atomic import write_atomically
from modeling.bundle import FORMAT_VERSION, WEIGHTS, NoModelError, read_model
from modeling.config import RunConfig
from modeling.config.transformer import TransformerSettings, check_installed
from modeling.corpus import Split
from modeling.encoders.backbone import Backbone
from modeling.encoders.transformer import Transformer
from modeling.errors import InputError
from modeling.methods.base import Extractor
from modeling.methods.creation import create_extractor
from modeling.training.subwords import in_subwords

_MARKS = "trained_with", "caveat"
_WORD_VECTORS = ".embedding.words"


@dataclass(frozen=True)
class Model:
    config: RunConfig
    relations: list[str]  # NA first
    words: list[str]  # A word's id is its index; any larger id is the unknown word.
    extractor: Extractor
    marks: Mapping[str, object] = field(default_factory=dict)  # Of verdicts that it trained with.

    @classmethod
    def create(
        cls, config: RunConfig, relations: list[str], words: list[str], start: Tensor | Backbone
    ) -> Self:
        """An untrained model. Word vectors have one more row than `words`, for unknown ones."""
        extractor = create_extractor(config, len(relations), start)
        return cls(config, relations, words, extractor)

    @property
    def backbone(self) -> Backbone | None:
        """A transformer, whose tokens stand in place of `words`."""
        encoder = self.extractor.encoder
        return encoder.backbone if isinstance(encoder, Transformer) else None

    def in_own_words(self, split: Split, words: Iterable[str]) -> Split:
        """The split, whose tokens number `words`, with the numbers that this model gives them."""
        if self.backbone:
            return in_subwords(split, self.backbone)
        known = {word: number for number, word in enumerate(self.words)}
        return split.with_words(np.array([known.get(word, len(known)) for word in words]))

    def save(self, path: Path) -> None:
        write_atomically(path / WEIGHTS, save(self.extractor.state_dict()))
        ArrayFolder(path).write_header(
            "model",
            FORMAT_VERSION,
            config=_for_others(self.config).record(),
            relations=self.relations,
            words=self.words,
            transformer=self.backbone and self.backbone.record(),
            **self.marks,
        )

    @classmethod
    def open(cls, path: Path) -> Self:
        """The model in a folder or a bundle, on the CPU."""
        header, content = read_model(path)
        if transformer := header.get("transformer"):
            check_installed()
        try:
            weights = load(content)
            words, relations = (_texts(header[name]) for name in ("words", "relations"))
            # Pretrained vectors have a length of their own, whatever `word_size` says.
            lengths = (w.shape[1] for name, w in weights.items() if name.endswith(_WORD_VECTORS))
            blank = torch.zeros(len(words) + 1, next(lengths, 0))
            start = Backbone.from_record(transformer) if transformer else blank
            model = cls.create(RunConfig.from_record(header["config"]), relations, words, start)
            model.extractor.load_state_dict(weights)
        except (InputError, SafetensorError) as error:
            raise NoModelError(path, str(error).rstrip(".")) from error
        except (AttributeError, LookupError, RuntimeError, TypeError) as error:
            raise NoModelError(path, "its weights and its description do not agree") from error
        model.extractor.eval()
        return replace(model, marks={name: header[name] for name in _MARKS if name in header})


def _for_others(config: RunConfig) -> RunConfig:
    """A bundle is passed on, so it does not say where on this machine a transformer lay."""
    settings = config.encoder_settings
    if isinstance(settings, TransformerSettings) and (folder := Path(settings.model)).is_absolute():
        return replace(
            config, encoder_settings=replace(settings, model=f"{folder.name} (a folder)")
        )
    return config


def _texts(listed: object) -> list[str]:
    if isinstance(listed, list) and all(isinstance(each, str) for each in listed):
        return listed
    raise InputError("its words or relations are not a list of texts")
