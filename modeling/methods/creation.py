"""From a run's configuration to its untrained extractor."""

from pkgutil import resolve_name

from torch import Tensor

from modeling.config import ENCODERS, METHODS, RunConfig
from modeling.encoders.backbone import Backbone
from modeling.methods.base import Extractor


def create_extractor(config: RunConfig, relations: int, start: Tensor | Backbone) -> Extractor:
    """`start` is what the encoder starts from: word vectors, or a pretrained transformer."""
    encoder_class = resolve_name(f"modeling.encoders.{ENCODERS[config.encoder].implementation}")
    extractor_class: type[Extractor] = resolve_name(
        f"modeling.methods.{METHODS[config.method].implementation}"
    )
    encoder = encoder_class(config.encoder_settings, start)
    return extractor_class(config.method_settings, encoder, relations)
