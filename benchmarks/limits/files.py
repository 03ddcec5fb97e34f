"""Files that break a limit, each with the command that reads it. None is ever whole in memory."""

import gzip
import json
import random
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from xlsxwriter import Workbook

from modeling import bundle

MILLION = 10**6
HEADER = "text,head,tail,relation\n"
ROW = "Ada met Bo.,Ada,Bo,knows\n"


class Case(NamedTuple):
    limit: str
    sizes: tuple[int, int]  # Just past, and far past.
    write: Callable[[Path, int], object]
    arguments: str  # Python's, if they start with -c, or else dsre's. FILE is the file.
    refusal: str


def text(path: Path, *parts: str | Iterable[str]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(chain.from_iterable([p] if isinstance(p, str) else p for p in parts))


def times(piece: str, count: int) -> Iterator[str]:
    whole, rest = divmod(count, 10_000)
    return chain(repeat(piece * 10_000, whole), [piece * rest])


def _sparse(path: Path, size: int) -> None:
    with path.open("wb") as file:
        file.truncate(size)


def _packed(path: Path, megabytes: int, noise: int = 0) -> None:
    """Blank lines, with enough chance in them to set how well they pack."""
    blank = "".join(random.Random(0).choices(" \t", k=noise)).ljust(MILLION // 2 - 1) + "\n"
    with path.open("wb") as file:
        file.write(gzip.compress(f"{_record()}\n".encode()))
        file.writelines(repeat(gzip.compress(blank.encode() * 2), megabytes))


def _record() -> str:
    return json.dumps({"text": "Ada met Bo.", "h": "Ada", "t": "Bo", "relation": "knows"})


def _zipped(path: Path, member: str, size: int, beside: str) -> None:
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(beside, "{}")
        with archive.open(member, "w", force_zip64=True) as file:
            for piece in times(" ", size):
                file.write(piece.encode())


def spread_workbook(path: Path, cells: int) -> None:
    with Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, [*HEADER.strip().split(","), "item", "verdict"])
        sheet.write(cells // 16_000, 15_999, "far")


def _document(path: Path, mentions: int) -> None:
    vertices = [[{"name": "a", "sent_id": 0, "pos": [n, n + 1]}] for n in range(mentions)]
    text(path, json.dumps([{"sents": [["a"] * mentions], "vertexSet": vertices, "labels": []}]))


def _list_of_names(path: Path, count: int) -> None:
    text(path, " and ".join(f"Name{n}" for n in range(count)), ".\n")


_IMPORT = "import_corpus new --test FILE"
_BESIDE = "import_corpus new --test test.csv"
# Its one sentence has enough facts, so a complaint of fewer than two shows that it was skipped.
_BUILD = "build_corpus new --text FILE --kb kb.csv"
CASES = [
    Case("A file's bytes", (8 * 10**9 + 1, 10**12), _sparse, _IMPORT, "larger than 8 GB"),
    Case("MB unpacked, at 1,000 to 1", (11, 100_000), _packed, _IMPORT, "would unpack"),
    Case(
        "MB unpacked, at 300 to 1",
        (8_001, 80_000),
        lambda path, n: _packed(path, n, noise=6_000),
        _IMPORT,
        "would unpack",
    ),
    Case(
        "A line's characters",
        (MILLION + 1, 1000 * MILLION),
        lambda path, n: text(path, times("a", n)),
        _IMPORT,
        "at most 1,000,000",
    ),
    Case(
        "A JSON record's characters",
        (MILLION + 1, 1000 * MILLION),
        lambda path, n: text(path, f'[{_record()}, {{"text": "', times("a", n), '"}]'),
        _IMPORT,
        "at most 1,000,000",
    ),
    Case(
        "A cell's characters",
        (50 * MILLION + 1, 1000 * MILLION),
        lambda path, n: text(path, HEADER, ROW * 60, '"', times("a" * 99 + "\n", n // 100 + 1)),
        _IMPORT,
        "too long",
    ),
    Case(
        "A table line's characters",
        (50 * MILLION + 1, 1000 * MILLION),
        lambda path, n: text(path, HEADER, ROW * 60, times(",", n)),
        _IMPORT,
        "at most 50,000,000",
    ),
    Case(
        "Nesting in JSON",
        (100_000, 100 * MILLION),
        lambda path, n: text(path, '[{"text": ', times("[", n), times("]", n), "}]"),
        _IMPORT,
        "Nested too deeply|at most 1,000,000",
    ),
    Case("A DocRED sentence's mentions", (201, 9_000), _document, _IMPORT, "over 200 mentions"),
    Case(
        "A sentence's characters",
        (20_001, 990_000),
        lambda path, n: text(path, HEADER, "Ada met Bo".ljust(n, "."), ",Ada,Bo,knows\n"),
        _IMPORT,
        "20,000",
    ),
    Case(
        "Relations",
        (1_001, 500_000),
        lambda path, n: text(path, HEADER, (f"Ada met Bo.,Ada,Bo,r{r}\n" for r in range(n))),
        _IMPORT,
        "limit is 1,000",
    ),
    Case(
        "Lines above a header",
        (51, 10 * MILLION),
        lambda path, n: text(path, times("A title\n", n), HEADER, ROW),
        _IMPORT,
        "no column|not a table|format",
    ),
    Case(
        "A label map's characters",
        (5 * MILLION + 2, 1000 * MILLION),
        lambda path, n: text(path, times("a\n", n // 2)),
        f"{_BESIDE} --labels FILE",
        "too large",
    ),
    Case(
        "A word vector's numbers",
        (2_001, 400_000),
        lambda path, n: text(path, "ada", times(" 1", n)),
        f"{_BESIDE} --vectors FILE",
        "1 to 2,000",
    ),
    Case(
        "A workbook's bytes, unpacked",
        (500 * MILLION + 1, 5000 * MILLION),
        lambda path, n: _zipped(path, "xl/workbook.xml", n, "[Content_Types].xml"),
        _IMPORT,
        "more than 500 MB",
    ),
    Case("A worksheet's cells", (100 * MILLION, 16 * 10**9), spread_workbook, _IMPORT, "cells"),
    Case(
        "A text line's characters",
        (200 * MILLION + 1, 1000 * MILLION),
        lambda path, n: text(path, times("a", n)),
        _BUILD,
        "at most 200,000,000",
    ),
    Case(
        "A text sentence's characters",
        (4_001, 10 * MILLION),
        lambda path, n: text(path, "Name0 met Name1 and Name2", times(" a", n // 2), ".\n"),
        _BUILD,
        "two",
    ),
    Case("A text sentence's entities", (21, 300), _list_of_names, _BUILD, "two"),
    Case(
        "Check items",
        (1_001, MILLION),
        lambda path, n: text(
            path,
            "sentence,head,tail,relation,verdict\n",
            (f"Ada met B{k}.,Ada,B{k},knows,yes\n" for k in range(n)),
        ),
        "change_study study --checks FILE",
        "at most 1,000",
    ),
    Case(
        "A sheet's bytes",
        (500 * MILLION + 1, 7000 * MILLION),
        _sparse,
        "import_judgements study FILE --annotator first",
        "larger than 500 MB",
    ),
    Case(
        "A bundled file's bytes",
        (bundle.MAX_UNPACKED_BYTES + 1, 2 * bundle.MAX_UNPACKED_BYTES),
        lambda path, n: _zipped(path, bundle.WEIGHTS, n, bundle.HEADER),
        "-c 'from modeling import library; library.load(\"FILE\")'",
        "unpacks to over",
    ),
]

# Each is within every other limit. An annotator uploads it.
SHEETS = [
    Case("A sheet's memory: cells", (40 * MILLION, 99 * MILLION), spread_workbook, "", "memory"),
    Case(
        "A sheet's memory: bytes of rows",
        (10 * MILLION, 450 * MILLION),
        lambda path, n: text(path, "item,verdict\n", times("1,y\n", n // 4)),
        "",
        "memory",
    ),
    Case(
        "A sheet's memory: bytes of JSON",
        (60 * MILLION, 450 * MILLION),
        lambda path, n: text(path, "[{}", times(",[]", n // 3), "]"),
        "",
        "memory",
    ),
]
