"""What a researcher asks for."""

from dataclasses import dataclass
from typing import Self

from annotation.judging.models import Study
from annotation.stats.sampling import CONFIDENCE
from modeling.errors import InputError
from modeling.numbers import ScoreColumn

DEFAULTS = {"precision": "90%", "confidence": f"{CONFIDENCE:.0%}"}
HELP = {
    "precision": "The least share of the facts that must be right: 0.9, 90 or 90%.",
    "confidence": "How sure that must be, in the same way.",
    "study": "Whose verdicts to use. By default, that with the run's largest sample.",
}
_RANGES = {"precision": (0.1, 1), "confidence": (0.5, 0.999)}


@dataclass(frozen=True)
class Wish:
    precision: float
    confidence: float
    study: Study | None = None

    @classmethod
    def typed(cls, precision: str, confidence: str, study: Study | None = None) -> Self:
        return cls(_share(precision, "precision"), _share(confidence, "confidence"), study)


def percent(share: float) -> str:
    return f"{share * 100:g}%"


def _share(typed: str, name: str) -> float:
    least, most = _RANGES[name]
    text = typed.strip()
    try:
        number = ScoreColumn().parse(text)
    except ValueError:
        number = 0
    share = round(number / 100 if number > 1 and not text.endswith("%") else number, 6)
    if not least <= share <= most:
        raise InputError(
            f"The {name} must be from {percent(least)} to {percent(most)}, "
            "written like 0.9, 90 or 90%."
        )
    return share
