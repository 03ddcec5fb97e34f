"""Declare a setting once, as a dataclass field; forms and parsers are derived from it."""

from dataclasses import dataclass, field, fields
from os import PathLike
from typing import Any

from modeling.errors import InputError

Value = int | float | bool | str

_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Setting:
    """One tunable value. Both bounds are inclusive; those of a text are on its length."""

    name: str
    type: type[int] | type[float] | type[bool] | type[str]
    default: Value
    help: str
    minimum: float
    maximum: float

    def parse(self, value: object) -> Value:
        """Check a typed value, or convert the text of one."""
        if self.type is str:
            return self._parse_text(value)
        # Going through text is what refuses 2.5 or True for a whole number.
        text = str(value).strip().lower()
        if self.type is bool:
            if text not in _BOOLEANS:
                raise InputError(f"{self.name} must be true or false, not {value!r}.")
            return _BOOLEANS[text]

        kind = "a whole number" if self.type is int else "a number"
        refusal = InputError(
            f"{self.name} must be {kind} from {self.minimum} to {self.maximum}, not {value!r}."
        )
        try:
            number = int(text) if self.type is int else float(text)
        except ValueError:
            raise refusal from None
        if not self.minimum <= number <= self.maximum:  # NaN fails this too
            raise refusal
        return number

    def _parse_text(self, value: object) -> str:
        text = str(value).strip() if isinstance(value, str | PathLike) else ""
        if not (self.minimum <= len(text) <= self.maximum and text.isprintable()):
            raise InputError(f"{self.name} must be one line of 1 to {self.maximum} characters.")
        return text


def setting[T: (int, float, bool, str)](
    default: T, help: str, minimum: float = 0, maximum: float = 1
) -> T:
    """A dataclass field that carries its own documentation and bounds."""
    return field(default=default, metadata={"help": help, "minimum": minimum, "maximum": maximum})


def declared_settings(declaration: type[Any]) -> list[Setting]:
    """The settings of a dataclass. A subclass may restate a default and keep the rest.

    One that it restates as a `ClassVar` is fixed, and no longer a setting.
    """
    offered = {declared.name for declared in fields(declaration)}
    metadata = {
        declared.name: declared.metadata
        for ancestor in reversed(declaration.__mro__[:-1])
        for declared in fields(ancestor)
        if declared.metadata and declared.name in offered
    }
    return [
        Setting(name, type(getattr(declaration, name)), getattr(declaration, name), **details)
        for name, details in metadata.items()
    ]
