"""The settings of the transformer encoder and of the passage method."""

import os
from dataclasses import dataclass
from importlib.util import find_spec

from modeling.config.declaration import setting
from modeling.config.settings import EncoderSettings, MethodSettings
from modeling.errors import InputError

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"

# Fine-tuning takes few, small batches. These replace any method's own defaults.
FINE_TUNING = {
    "epochs": 3,
    "batch_size": 16,
    "dropout": 0.1,
    "max_bag_size": 4,
    "batch_tokens": 8192,
}


def check_installed() -> None:
    if find_spec("transformers") is None:
        raise InputError(
            "The transformer encoder is an optional extra. Install it for the site and each "
            "worker: in DSRE's folder, run pip install '.[transformer]'"
        )


@dataclass(frozen=True)
class TransformerSettings(EncoderSettings):
    max_tokens: int = 48
    model: str = setting(DEFAULT_MODEL, "An encoder's name on Hugging Face, or its folder.", 1, 500)
    fine_tuning_rate: float = setting(
        0.0, "Adam's step size for the pretrained weights; 0 chooses it by the model's size."
    )
    inner_dropout: bool = setting(False, "Use the model's own dropout, which is slow on a CPU.")
    name_dropout: float = setting(
        0.1, "Share of the texts read without their names in training.", 0, 0.9
    )

    def __post_init__(self) -> None:
        if os.path.isdir(folder := os.path.expanduser(self.model)):  # noqa: PTH111, PTH112
            # A worker has another working folder.
            object.__setattr__(self, "model", os.path.realpath(folder))


@dataclass(frozen=True)
class PassageSettings(MethodSettings):
    passage_tokens: int = setting(256, "A longer bag is read as several passages.", 16, 8192)
    evidence_threshold: float = setting(
        0.7, "A sentence is selected if its weight as evidence reaches this."
    )
