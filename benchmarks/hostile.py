"""A project whose every text is markup, a formula and LaTeX, and how to tell that it stays text."""

import csv
import io
import json
import re
import subprocess
from collections.abc import Callable, Iterator
from html.parser import HTMLParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree import ElementTree

from markdown_it import MarkdownIt
from openpyxl import load_workbook

from benchmarks.project import ANNOTATORS, RESEARCHER

# Read as anything but text, it makes an element or attribute of this name, or stops LaTeX.
MARK = "x-evil"
TEXT = rf"""=1+1" {MARK}="' {MARK}='</title></textarea><{MARK}>&lt;$x$\evil{{%_[a](b)*c*|"""
NAMES = [f"{start}{TEXT}" for start in ("", "+", "-", "@", "{", "http://", "=HYPERLINK(A1)")]
NAMES.append('<r></r></is></c><c r="Z9"><f>1+1</f></c><c r="AA9" t="inlineStr"><is><r><t>a</t></r>')
RELATION = f"{TEXT}r"
SENTENCE = f"{TEXT} <e1>{TEXT}h</e1> was born in <e2>{TEXT}t</e2>."

type Command = Callable[..., Any]
type Call = Callable[[str, str, str, Any], Any]  # Who, the method, the API's path and the body.


def populate(run: Command, call: Call, folder: Path) -> int:
    """A corpus, two runs and a study with simulated answers. Returns the study's id."""
    files = _write_files(folder)
    run("import_corpus", TEXT, *(f"--{role}={path}" for role, path in files.items()))
    runs = [f"{TEXT}{n}" for n in (1, 2)]
    for sign, name in zip((1, -1), runs, strict=True):
        with (folder / "run.csv").open("w", newline="", encoding="utf-8") as file:
            rows = [(f"{TEXT}h{n}", f"{TEXT}t{n}", RELATION, sign * n) for n in range(len(NAMES))]
            csv.writer(file).writerows([("head", "tail", "relation", "score"), *rows])
        run("import_run", TEXT, folder / "run.csv", "--name", name)
    [corpus] = call(RESEARCHER, "GET", "corpora/", None)["results"]
    wordings = {RELATION: {"claim": f"{TEXT} {{head}} {{tail}}", "definition": TEXT}}
    guideline = {"text": TEXT, "wordings": wordings}
    call(RESEARCHER, "POST", f"corpora/{corpus['id']}/guideline/", guideline)
    run("create_study", TEXT, "--runs", *runs, "--annotators", *ANNOTATORS, "--scope=all")
    run("change_study", TEXT, "--invite=1")
    [study] = call(RESEARCHER, "GET", "studies/", None)["results"]
    _judge(call, f"studies/{study['id']}/")
    return int(study["id"])


def _write_files(folder: Path) -> dict[str, Path]:
    def records(numbers: range) -> Iterator[dict[str, Any]]:
        for n in numbers:
            head, tail = NAMES[n % len(NAMES)], f"{TEXT} town {n}"
            text = f"{head} was born in {tail} {TEXT}"
            yield {
                "text": text,
                "h": {"id": f"{TEXT}h{n}", "name": head},
                "t": {"id": f"{TEXT}t{n}", "name": tail},
                "relation": "NA" if n % 4 else RELATION,
            }

    skipped = {"text": TEXT, "h": {"name": f"{TEXT}?"}, "t": {"name": "!"}, "relation": "NA"}
    contents = {
        "train": [*records(range(100, 140))],
        "test": [*records(range(len(NAMES))), skipped],
        "descriptions": [{"name": NAMES[1], "description": f"{TEXT} town 1"}],
    }
    paths = {role: folder / f"=<{MARK}>{role}.jsonl" for role in contents}
    for role, rows in contents.items():
        paths[role].write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return paths


def _judge(call: Call, study: str) -> None:
    """Leaves one item open and one in dispute."""
    remark = {"note": TEXT, "simulated": True}
    for who in ANNOTATORS:
        for turn in range(len(NAMES) - 1):
            item = call(who, "POST", f"{study}next/", None)["next"]["item"]
            verdict = "no" if (who, turn) == (ANNOTATORS[1], 0) else "yes"
            call(who, "POST", f"{study}answers/", remark | {"item": item, "verdict": verdict})
    [dispute] = call(RESEARCHER, "GET", f"{study}items/?state=disputed", None)["results"]
    call(ANNOTATORS[0], "POST", f"{study}items/{dispute['question']['item']}/discuss/", remark)


def faults(content: bytes, media_type: str, disposition: str = "") -> list[str]:
    """Where a response lets text act as anything else."""
    found = []
    if disposition and not re.fullmatch(r'attachment; filename="[\w.-]+"', disposition):
        found.append(f"named {disposition}")
    kind = disposition.rstrip('"').rpartition(".")[2] or media_type.partition(";")[0]
    return [*found, *_READERS[kind](content)]


class _Elements(HTMLParser):
    def __init__(self, page: str) -> None:
        super().__init__()
        self.names: set[str] = set()
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.names |= {tag, *(name for name, _ in attrs)}
        if tag == "script" and not {"src", "type"} & dict(attrs).keys():
            self.names.add("inline script")


def _html(content: bytes) -> list[str]:
    names = _Elements(content.decode()).names
    return [name for name in names if re.search(f"{MARK}|^on|inline script", name)]


def _markdown(content: bytes) -> set[str]:
    page = MarkdownIt().enable("table").render(content.decode())
    return _Elements(page).names & {MARK, "a", "em", "code", "img"}


def _table(content: bytes, delimiter: str) -> list[str]:
    rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=delimiter)
    return [cell for row in rows for cell in row if re.match(r"[=+@]|-(?![\d.e-]+$)", cell)]


def _workbook(content: bytes) -> list[str]:
    cells = (c for sheet in load_workbook(io.BytesIO(content)) for row in sheet for c in row)
    return [str(cell.value) for cell in cells if cell.data_type == "f" or cell.hyperlink]


def _latex(content: bytes) -> list[str]:
    with TemporaryDirectory() as folder:
        Path(folder, "report.tex").write_bytes(content)
        line = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-draftmode", "report.tex"]
        done = subprocess.run(line, cwd=folder, input=b"", capture_output=True, check=False)
    return [done.stdout.decode(errors="replace")[-300:]] if done.returncode else []


def _json(content: bytes) -> list[str]:
    """Label Studio shows two fields of a task as HTML."""
    tasks = value if isinstance(value := json.loads(content), list) else []
    shown = [task["data"][field] for task in tasks for field in ("claim", "sentences")]
    return _html("".join(shown).encode())


def _json_lines(content: bytes) -> list[str]:
    return [
        line.decode() for line in content.splitlines() if not isinstance(json.loads(line), dict)
    ]


def _labelling_config(content: bytes) -> list[str]:
    """Label Studio would fill in `$x`."""
    elements = list(ElementTree.fromstring(content).iter())
    return _html(content) + [each.tag for each in elements if "$x" in each.get("value", "")]


_READERS: dict[str, Callable[[bytes], Any]] = {
    "text/html": _html,
    "html": _html,
    "md": _markdown,
    "csv": lambda content: _table(content, ","),
    "tsv": lambda content: _table(content, "\t"),
    "xlsx": _workbook,
    "tex": _latex,
    "application/json": _json,
    "json": _json,
    "jsonl": _json_lines,
    "text/plain": _labelling_config,
    "zip": lambda content: [],  # A model's bundle, which no program shows.
}
