"""A worksheet that is quick at text in several fonts."""

from typing import Any

from xlsxwriter.worksheet import Worksheet


class RichWorksheet(Worksheet):  # type: ignore[misc]
    """XlsxWriter builds a font's XML anew for every run of text, four times for each sentence.

    This overrides a private method, so a test holds its files to the library's own.
    """

    def __init__(self) -> None:
        super().__init__()
        self._fonts: dict[Any, str] = {}

    def _write_font(self, font: Any) -> None:
        xml = self.rstring.fh
        if font in self._fonts:
            xml.write(self._fonts[font])
            return
        start = xml.tell()
        super()._write_font(font)
        self._fonts[font] = xml.getvalue()[start:]
