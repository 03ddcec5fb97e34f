"""A pretrained model's files, without whatever in them could name code or another file.

Anyone can publish a model, and transformers follows what its JSON files say. So it is shown a
folder that has only data: no Python, no pickles, and none of the keys that point elsewhere.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from modeling.config.transformer import check_model_name
from modeling.errors import InputError

_CONFIG, _INDEX, _WEIGHTS = "config.json", "model.safetensors.index.json", "model*.safetensors"
_TOKENIZER_OPTIONS = ("tokenizer_config.json", "special_tokens_map.json")
_VOCABULARIES = ("tokenizer.json", "added_tokens.json", "vocab.*", "merges.txt", "*.model")
_READ = [_CONFIG, _INDEX, _WEIGHTS, *_TOKENIZER_OPTIONS, *_VOCABULARIES]
_POINTS_ELSEWHERE = re.compile(
    r"auto_map|implementation|quantization_config|transformers_weights|_(files?|path)$"
)
_HOLDS_TOKENS = re.compile(r"_tokens?$|^added_tokens_decoder$|^tokenizer_class$")


@contextmanager
def data_of(model: str) -> Iterator[Path]:
    """`model` is a folder's full path, a name in the models folder, or else one on the hub."""
    files = _files_of(model)
    if not any(fnmatch(name, _WEIGHTS) for name in files):
        raise InputError("it has no model.safetensors. Other weights are pickles, and are not read")
    if _CONFIG not in files:
        raise InputError(f"it has no {_CONFIG}")
    with TemporaryDirectory() as scratch:
        for name, source in files.items():
            copy = Path(scratch, name)
            if name == _CONFIG:
                copy.write_text(json.dumps(plain_config(_read(source))))
            elif name in _TOKENIZER_OPTIONS:
                copy.write_text(json.dumps(_plain_options(_read(source))))
            elif name == _INDEX and not _names_only_weights(_read(source), set(files)):
                raise InputError(f"{_INDEX} names files that are not its own safetensors")
            else:
                copy.symlink_to(source)
        yield Path(scratch)


def plain_config(config: Any) -> Any:
    if isinstance(config, dict):
        return {k: plain_config(v) for k, v in config.items() if not _POINTS_ELSEWHERE.search(k)}
    return [*map(plain_config, config)] if isinstance(config, list) else config


def _plain_options(options: dict[str, Any]) -> dict[str, Any]:
    """They become a tokenizer's arguments, of which any other text may be opened as a file."""
    return {
        key: value
        for key, value in options.items()
        if isinstance(value, int | float | None) or _HOLDS_TOKENS.search(key)
    }


def _names_only_weights(index: dict[str, Any], present: set[str]) -> bool:
    return all(name in present and fnmatch(name, _WEIGHTS) for name in index["weight_map"].values())


def _files_of(model: str) -> dict[str, Path]:
    if Path(model).is_absolute():
        return _files_in(Path(model))
    check_model_name(model)
    if (root := os.environ.get("DSRE_MODELS")) and Path(root, model).is_dir():
        files = _files_in(Path(root, model))
        if not all(path.is_relative_to(Path(root).resolve()) for path in files.values()):
            raise InputError("a link leads out of the models folder")
        return files
    from huggingface_hub import snapshot_download

    # Nearly all of it is one file, so one connection will do.
    folder = snapshot_download(model, allow_patterns=_READ, ignore_patterns="*/*", max_workers=1)
    return _files_in(Path(folder))


def _files_in(folder: Path) -> dict[str, Path]:
    return {path.name: path.resolve() for pattern in _READ for path in folder.glob(pattern)}


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())
