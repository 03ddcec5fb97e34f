"""Numbers as tables show them, and as spreadsheets in any locale write them."""

import math
import re

_WHOLE = re.compile(r"(\d{1,15}|\d{1,3}(?:[.,\s'’]\d{3}){1,4})(?:[.,]00?)?")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?[eE]\+?0?\d")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def fraction(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def parse_whole_number(cell: str, column: str) -> int:
    if whole := _WHOLE.fullmatch(cell):
        return int(re.sub(r"\D", "", whole[1]))
    if _SCIENTIFIC.fullmatch(cell) and (number := float(cell.replace(",", "."))).is_integer():
        return int(number)
    raise ValueError(f"the {column} “{cell}” is not a whole number.")


class ScoreColumn:
    """Parses one column, whose cells must agree on the decimal mark."""

    def __init__(self) -> None:
        self._marks: set[str] = set()
        self._comma_is_decimal = False

    def parse(self, cell: str) -> float:
        self._marks.update(mark for mark in ".," if mark in cell)
        if len(self._marks) > 1:
            raise ValueError(
                f"with “{cell}” the scores mix “.” and “,”. "
                "Use one decimal mark and no thousands separator."
            )
        self._comma_is_decimal |= "," in cell and not _THOUSANDS.fullmatch(cell)
        try:
            score = float(cell.replace(",", ".").replace("−", "-").removesuffix("%"))
        except ValueError:
            score = math.nan
        if not math.isfinite(score):
            raise ValueError(f"the score “{cell}” is not a finite number.")
        return score / 100 if cell.endswith("%") else score

    @property
    def ambiguous(self) -> bool:
        """Every comma so far could be a decimal mark or a thousands separator."""
        return "," in self._marks and not self._comma_is_decimal
