"""The settings of the transformer encoder and of the passage method."""

import os
import re
from collections.abc import Mapping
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

_MODEL_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")


def check_installed() -> None:
    if find_spec("transformers") is None:
        raise InputError(
            "The transformer encoder is an optional extra. Install it for the site and each "
            "worker: in DSRE's folder, run pip install '.[transformer]'"
        )


def is_path(model: str) -> bool:
    return model.startswith(("/", ".", "~"))


def check_model_name(model: object) -> None:
    """The site takes nothing else, since a path would have a worker read wherever it points."""
    if not _MODEL_NAME.fullmatch(str(model)):
        raise InputError(
            "model must be a name on Hugging Face, such as FacebookAI/roberta-base, or that of a "
            "folder in the workers' models folder (DSRE_MODELS). Only commands take a path."
        )


def with_local_model(settings: Mapping[str, object]) -> dict[str, object]:
    """For commands and the library, whose user may mean a folder in the working folder."""
    model = settings.get("model")
    if isinstance(model, str | os.PathLike) and model and os.path.isdir(model):  # noqa: PTH112
        return {**settings, "model": os.path.realpath(model)}
    return dict(settings)


@dataclass(frozen=True)
class TransformerSettings(EncoderSettings):
    max_tokens: int = 48
    model: str = setting(
        DEFAULT_MODEL, "An encoder's name on Hugging Face, or in the models folder.", 1, 500
    )
    fine_tuning_rate: float = setting(
        0.0, "Adam's step size for the pretrained weights; 0 chooses it by the model's size."
    )
    inner_dropout: bool = setting(False, "Use the model's own dropout, which is slow on a CPU.")
    name_dropout: float = setting(
        0.1, "Share of the texts read without their names in training.", 0, 0.9
    )

    def __post_init__(self) -> None:
        if is_path(self.model):  # A worker has another working folder.
            folder = os.path.realpath(os.path.expanduser(self.model))  # noqa: PTH111
            object.__setattr__(self, "model", folder)


@dataclass(frozen=True)
class PassageSettings(MethodSettings):
    passage_tokens: int = setting(256, "A longer bag is read as several passages.", 16, 8192)
    evidence_threshold: float = setting(
        0.7, "A sentence is selected if its weight as evidence reaches this."
    )
