"""Numbers as tables show them, and as spreadsheets in any locale write them."""

import math
import re

_GROUPED = re.compile(r"(\d{1,3}([.,\s'’])(?:\d{2,3}\2){0,4}\d{3})(?:(?!\2)[.,]0+)?")
_PLAIN = re.compile(r"[+']?(\d{1,18})(?:[.,]0*)?")
_SCIENTIFIC = re.compile(r"\d(?:[.,](?P<decimals>\d+))?[eE]\+?(?P<exponent>0{0,2}\d|0?1[0-4])")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def fraction(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def parse_whole_number(cell: str, column: str) -> int:
    if whole := _GROUPED.fullmatch(cell) or _PLAIN.fullmatch(cell):
        return int(re.sub(r"\D", "", whole[1]))
    if _SCIENTIFIC.fullmatch(cell) and (number := float(cell.replace(",", "."))).is_integer():
        return int(number)
    raise ValueError(f"the {column} “{cell}” is not a whole number.")


def parse_serial_number(cell: str, column: str) -> int:
    """A number that names something, so that one with a digit missing names something else."""
    written = _SCIENTIFIC.fullmatch(cell)
    if written and len(written["decimals"] or "") < int(written["exponent"]):
        raise ValueError(
            f"a spreadsheet has rounded the {column} to “{cell}”, and its last digits are lost. "
            "Format the column as whole numbers before saving, or copy it from the original."
        )
    return parse_whole_number(cell, column)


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
