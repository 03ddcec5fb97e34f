"""A Hugging Face encoder and its tokenizer. Only here is the optional library imported."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import torch

from modeling.config.transformer import check_installed, is_path
from modeling.encoders.model_files import data_of, plain_config
from modeling.errors import InputError

if TYPE_CHECKING:
    from tokenizers import Tokenizer
    from transformers import PreTrainedConfig, PreTrainedModel

os.environ["USE_HUB_KERNELS"] = "NO"  # Some architectures would fetch code and run it.

_NO_ENCODER = "it is not a text encoder, as BERT and RoBERTa are"
_RESERVED_POSITIONS = 2  # RoBERTa and its kin do not use their first two.


class SpecialTokens(NamedTuple):
    opener: int
    separator: int
    blank: int  # stands in for a hidden word


@dataclass(frozen=True)
class Backbone:
    network: "PreTrainedModel"
    tokenizer: "Tokenizer"
    special: SpecialTokens

    @classmethod
    def fetch(cls, model: str) -> Self:
        """With its pretrained weights, by its name or from a folder."""
        check_installed()
        if is_path(model) and not Path(model).is_dir():
            raise InputError(f"There is no folder “{model}” on the machine that trains.")
        from transformers import AutoModel, AutoTokenizer, logging

        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        try:
            with data_of(model) as folder:
                config = _encoder_config(json.loads((folder / "config.json").read_bytes()))
                network = AutoModel.from_pretrained(
                    folder, config=config, trust_remote_code=False, dtype=torch.float32
                )
                words = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        except Exception as error:  # The hub, the disk and each file format have their own.
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"The model “{model}” cannot be loaded: {cause}") from error
        separator = _first(words.sep_token_id, words.eos_token_id)
        if not words.is_fast or separator is None:
            raise InputError(f"The model “{model}” cannot be loaded: {_NO_ENCODER}")
        if len(words) <= len(words.all_special_ids):
            raise InputError(f"The model “{model}” lacks the files of its tokenizer.")
        opener = _first(words.cls_token_id, words.bos_token_id, separator)
        blank = _first(words.mask_token_id, words.unk_token_id, separator)
        return cls(network, words.backend_tokenizer, SpecialTokens(opener, separator, blank))

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """Without its weights, and without a call on the hub."""
        from tokenizers import Tokenizer
        from transformers import AutoModel

        try:
            network = AutoModel.from_config(  # type: ignore[no-untyped-call]
                _encoder_config(record["network"]), trust_remote_code=False, dtype=torch.float32
            )
            tokenizer = Tokenizer.from_str(json.dumps(record["tokenizer"]))
        except Exception as error:  # `tokenizers` raises no narrower kind.
            raise InputError("its transformer cannot be built from its description") from error
        return cls(network, tokenizer, SpecialTokens(*record["special"]))

    def record(self) -> dict[str, Any]:
        """All but the weights, as JSON data."""
        network = json.loads(self.network.config.to_json_string(use_diff=False))
        network.pop("_name_or_path", None)  # It may be a folder of the machine that trained.
        tokenizer = json.loads(self.tokenizer.to_str())
        return {"network": network, "tokenizer": tokenizer, "special": self.special}

    @property
    def width(self) -> int:
        return int(self.network.config.hidden_size)

    @property
    def longest_input(self) -> int | None:
        positions = getattr(self.network.config, "max_position_embeddings", None) or 0
        return positions - _RESERVED_POSITIONS if positions > 0 else None


def _encoder_config(given: dict[str, Any]) -> "PreTrainedConfig":
    """Checked before anything is built: a model made of others may fetch them by name."""
    from transformers import CONFIG_MAPPING, MODEL_MAPPING

    name = str(given.get("model_type"))
    if name not in CONFIG_MAPPING:
        raise InputError("its architecture is not in transformers, and its own code is never run")
    kind = CONFIG_MAPPING[name]
    if (
        kind.sub_configs
        or getattr(MODEL_MAPPING.get(kind, None), "main_input_name", "") != "input_ids"
    ):
        raise InputError(_NO_ENCODER)
    config: PreTrainedConfig = kind.from_dict(plain_config(given))
    if config.is_encoder_decoder:
        raise InputError(_NO_ENCODER)
    return config


def _first(*tokens: Any) -> Any:
    return next((token for token in tokens if token is not None), None)
