"""What a user may choose about an alignment. The command, form and API follow from it."""

import re
from dataclasses import dataclass

from modeling.columns import parse_choice
from modeling.config.declaration import declared_settings, setting
from modeling.errors import InputError

LAYOUTS = {
    "sentences": "one sentence to a line",
    "paragraphs": "one or more sentences to a line",
    "wrapped": "wrapped lines, with blank lines between paragraphs",
}
TEXT_OPTIONS = {
    "columns": "The fact table's columns, by name or by number: head=1,relation=3,tail=2.",
    "na": "The fact table's label for no relation, if it has an unusual one.",
    "lines": "What the lines are: sentences, paragraphs or wrapped. By default this is detected.",
    "language": "The two-letter code of the text's language, for its abbreviations. By default en.",
}


@dataclass(frozen=True)
class Options:
    columns: str = ""
    na: str = ""
    lines: str = ""
    language: str = ""
    ignore_case: bool = setting(False, "Match names in any letter case, even “US” with “us”.")
    test_share: float = setting(0.2, "Share of the pairs that are tested on.", 0.001, 0.6)
    dev_share: float = setting(0.1, "Share of the pairs that choose the epoch.", 0, 0.3)
    train_na_share: float = setting(1.0, "Share of the training NA pairs that are kept.")
    seed: int = setting(0, "Decides which pairs fall in which split.", 0, 2**31 - 1)

    def __post_init__(self) -> None:
        for declared in SETTINGS:
            declared.parse(getattr(self, declared.name))
        if self.lines and self.lines not in LAYOUTS:
            raise InputError(f"lines must be one of {', '.join(LAYOUTS)}, not {self.lines!r}.")
        if not re.fullmatch(r"([a-z]{2}([-_]\w+)*)?", self.language.lower()):
            raise InputError(f"language must be a code such as de, not {self.language!r}.")
        parse_choice(self.columns)


SETTINGS = declared_settings(Options)
