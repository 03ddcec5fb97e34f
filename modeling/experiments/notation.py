"""Configurations as a researcher types them: `[LABEL:] METHOD [ENCODER] [KEY=VALUE …]`."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from modeling.config.presets import Configuration
from modeling.errors import InputError

SYNTAX = "[LABEL:] METHOD [ENCODER] [KEY=VALUE …]"


def read_configuration(line: str) -> Configuration:
    """Its values stay text, and nothing but the syntax is checked."""
    label, _, rest = line.rpartition(":")
    words = _words(rest)
    names = [word for word in words if "=" not in word]
    if not 1 <= len(names) <= 2 or words[: len(names)] != names:
        raise InputError(f"Write {SYNTAX}, not “{line.strip()}”.")
    method, *encoder = names
    return Configuration(
        label.strip(), method, next(iter(encoder), None), _settings(words[len(names) :])
    )


def read_grid(line: str) -> Configuration:
    """The same, with a list of values for each setting."""
    grid = read_configuration(line)
    values = {name: str(text).split(",") for name, text in grid.settings.items()}
    return Configuration(grid.label, grid.method, grid.encoder, values)


def read_settings(texts: Iterable[str]) -> dict[str, object]:
    return _settings([word for text in texts for word in _words(text)])


def written(settings: Mapping[str, object]) -> str:
    return " ".join(_folded(f"{name}={str(value).strip()}") for name, value in settings.items())


@contextmanager
def noting(problems: list[str], place: str) -> Iterator[None]:
    """Keeps the block's refusal, under its place, so that all can be reported together."""
    try:
        yield
    except InputError as error:
        problems.append(f"{place}: {error}")


def _words(text: str) -> list[str]:
    """A comma between two settings, or at the end, is a space."""
    tight = re.sub(r" ?([=,]) ?", r"\1", " ".join(text.split()))
    return [_folded(word) for word in re.sub(r",(?=[\w-]+=|$)", " ", tight).split()]


def _folded(word: str) -> str:
    """In lower case, but for a model, which may be a folder."""
    name, _, value = word.partition("=")
    return f"model={value}" if name.lower() == "model" else word.lower()


def _settings(words: Sequence[str]) -> dict[str, object]:
    settings: dict[str, object] = {}
    for word in words:
        name, _, value = word.partition("=")
        if not (name and value):
            raise InputError(f"Write a setting as KEY=VALUE, not “{word}”.")
        if name in settings:
            raise InputError(f"{name} is given twice.")
        settings[name] = value
    return settings
