"""How far an import is, going by the bytes read."""

from collections.abc import Callable, Sequence
from pathlib import Path

OnProgress = Callable[[str, float], None]  # The stage, and the share of all work that is done.

_READING = 0.85  # Of the whole time, about.


class Progress:
    def __init__(self, paths: Sequence[Path], report: OnProgress) -> None:
        self._report = report
        self._total = sum(map(_size, paths))
        self._done = 0.0

    def announce(self, stage: str) -> None:
        self._report(stage, self._done)

    def start(self, path: Path) -> Callable[[float], None]:
        """Returns what to tell how far through this file the reading is."""
        stage, before, part = (
            f"Reading {path.name}",
            self._done,
            _READING * _size(path) / self._total,
        )
        self.announce(stage)
        self._done += part
        return lambda share: self._report(stage, before + share * part)


def _size(path: Path) -> int:
    return 1 + (path.stat().st_size if path.is_file() else 0)
