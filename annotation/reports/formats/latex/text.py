"""Any text as LaTeX that pdflatex compiles and can break into lines."""

import re
import unicodedata

from modeling.textfiles import printable

# Where a line may end, and where it may if it must. `printable` leaves neither in the text itself.
_BREAK, _LAST_RESORT = "\0", "\1"
_LONG_NAME = re.compile(r"\S{17,}")
_LONG_WORD = re.compile(r"[^\s/_]{17,}")
_LIGATURE, _SEAM = re.compile("(?<=[-–])(?=[-–])|(?<=,)(?=,)"), "\2"  # Pairs that TeX would join.
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",  # After a row's end, a bare bracket or star would be read as an option.
        "*": "{*}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "–": "--",
        "“": "``",
        "”": "''",
        "−": "$-$",
        "≈": r"$\approx$",
        "±": r"$\pm$",
        "†": r"$^\dagger$",
        "‡": r"$^\ddagger$",
        _SEAM: "{}",
        _BREAK: r"\allowbreak{}",
        _LAST_RESORT: r"\penalty500{}",
    }
)
_STAND_IN = r"""  % A character that pdflatex lacks prints as its code, and a paper for pdflatex
  % needs these lines too. XeLaTeX and LuaLaTeX print it, given a font that has it.
  \newcommand{\standin}[2]{\ifcsname u8:\detokenize{#1}\endcsname\else
    \DeclareUnicodeCharacter{#2}{\allowbreak{\scriptsize[U+#2]}}\fi}"""


def escaped(text: str, *, breakable: bool = True) -> str:
    text = unicodedata.normalize("NFC", printable(text))
    if breakable:
        text = _LONG_WORD.sub(lambda word: _LAST_RESORT.join(re.findall(".{1,6}", word[0])), text)
        text = _LONG_NAME.sub(lambda name: re.sub(r"(?<=.[/_])", _BREAK, name[0]), text)
    return _LIGATURE.sub(_SEAM, text).translate(_ESCAPES)


def printed_length(text: str) -> int:
    """At most, in letters: beyond the Latin alphabets, a character may print as its code."""
    return sum(1 if character < "ƀ" or ord(character) in _ESCAPES else 8 for character in text)


def stand_ins(body: str) -> list[str]:
    """Lines for the preamble, without which pdflatex stops at a character that it lacks."""
    foreign = sorted(character for character in set(body) if not character.isascii())
    lines = [rf"  \standin{{{character}}}{{{ord(character):04X}}}" for character in foreign]
    return [r"\ifPDFTeX", _STAND_IN, *lines, r"\fi"] if lines else []
