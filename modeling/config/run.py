"""The checked, complete configuration of one training run."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from modeling.config.declaration import Setting, Value, declared_settings
from modeling.config.registry import ENCODERS, METHODS
from modeling.config.settings import EncoderSettings, MethodSettings
from modeling.errors import InputError

_SEED = Setting("seed", int, 0, "Fixes every random choice of a run.", 0, 2**31 - 1)


@dataclass(frozen=True)
class RunConfig:
    method: str
    encoder: str
    seed: int
    method_settings: MethodSettings
    encoder_settings: EncoderSettings

    @classmethod
    def build(
        cls, method: str, encoder: str | None, seed: int | str, overrides: Mapping[str, object]
    ) -> Self:
        """Apply overrides, typed or as text, to the defaults. Raises InputError on a bad one."""
        encoder = encoder or _look_up(METHODS, method, "method").encoders[0]
        known = {setting.name: setting for setting in describe_settings(method, encoder)}
        values = {name: setting.default for name, setting in known.items()}
        for name, value in overrides.items():
            values[name] = _look_up(known, name, "setting").parse(value)
        return cls(
            method,
            encoder,
            int(_SEED.parse(seed)),
            _fill(METHODS[method].settings, values),
            _fill(ENCODERS[encoder].settings, values),
        )

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """A record that lacks the setting of one of our extensions was trained without it."""
        settings = {**_look_up(METHODS, record["method"], "method").published, **record["settings"]}
        return cls.build(record["method"], record["encoder"], record["seed"], settings)

    def record(self) -> dict[str, object]:
        """The whole configuration as JSON data."""
        return {
            "method": self.method,
            "encoder": self.encoder,
            "seed": self.seed,
            "settings": self.values(),
        }

    def values(self) -> dict[str, Value]:
        """Every setting by name, defaults included."""
        return asdict(self.method_settings) | asdict(self.encoder_settings)


def describe_settings(method: str, encoder: str) -> list[Setting]:
    """The settings that a run of this method and encoder accepts, the method's first."""
    chosen = _look_up(METHODS, method, "method")
    reader = _look_up(ENCODERS, encoder, "encoder")
    if encoder not in chosen.encoders:
        raise InputError(
            f"{method} does not work with the encoder {encoder}. "
            f"Choose from: {', '.join(chosen.encoders)}."
        )
    declared = [*declared_settings(chosen.settings), *declared_settings(reader.settings)]
    return [
        replace(each, default=reader.defaults.get(each.name, each.default)) for each in declared
    ]


def _look_up[T](choices: Mapping[str, T], name: str, kind: str) -> T:
    if name not in choices:
        raise InputError(f"Unknown {kind} {name!r}. Choose from: {', '.join(choices)}.")
    return choices[name]


def _fill[T](declaration: type[T], values: Mapping[str, object]) -> T:
    names = {setting.name for setting in declared_settings(declaration)}
    return declaration(**{name: value for name, value in values.items() if name in names})
