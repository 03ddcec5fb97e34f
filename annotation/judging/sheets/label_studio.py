"""Label Studio's tasks, its labelling config and its JSON exports."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from django.template.loader import render_to_string

from annotation.judging.models import Guideline, Verdict
from annotation.judging.sheets.contents import QUESTION, Sheet
from annotation.judging.templatetags.judging import claim, definition
from modeling.errors import InputError, at_line
from modeling.experiments.templatetags.display import highlighted
from modeling.textfiles import check_text, open_text, opening, printable
from modeling.worksheets import is_workbook

# Its CSV and JSON-MIN exports have one record for each annotation, with these names.
COLUMNS = ("annotator", "annotation_id", "updated_at", "lead_time")
_FIELDS = ("item", "verdict", *COLUMNS)
_KEYS_READ = {
    *_FIELDS,
    *("id", "data", "annotations", "was_cancelled", "skipped", "completed_by", "email"),
    *("note", "result", "from_name", "value", "choices", "text"),
}
_JSON = re.compile(r'\[\s*[]{]|\{\s*"')


def labelling_config(guideline: Guideline) -> str:
    # Label Studio reads “$word” as a field of the task, unless a word joiner parts the two.
    lines = (printable(line).replace("$", "$\u2060") for line in guideline.text.splitlines())
    context = {"question": QUESTION, "verdicts": Verdict.values, "guideline": filter(None, lines)}
    return render_to_string("judging/label_studio.xml", context)


def write_tasks(file: BinaryIO, sheet: Sheet) -> None:
    guideline = sheet.study.guideline
    file.write(b"[")
    for place, (number, item) in enumerate(sheet.items()):
        sentences = "".join(f'<li dir="auto">{highlighted(each)}</li>' for each in item.sentences)
        data = {
            "item": number,
            "head": item.head,
            "tail": item.tail,
            "relation": item.relation,
            "definition": definition(guideline, item),
            "claim": f"<p>{claim(guideline, item)}</p>",
            "sentences": f"<ol>{sentences}</ol>",
        }
        file.write(b",\n" if place else b"\n")
        file.write(json.dumps({"data": data}, ensure_ascii=False).encode())
    file.write(b"\n]\n")


def is_json(path: Path) -> bool:
    return not is_workbook(path) and bool(_JSON.match(opening(path)))


def read_export(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """Each annotation's place in the file, and the cells that the CSV export would give it."""
    tasks = _load(path)
    for place, task in enumerate(tasks if isinstance(tasks, list) else [tasks], 1):
        try:
            origin = f"{path.name}, task {task.get('id', place)}: "
            records = list(_records(task))
        except (AttributeError, KeyError, TypeError) as error:
            cause = "this is not how Label Studio exports a task with an “item”."
            raise InputError(f"{path.name}, entry {place}: {cause}") from error
        for record in records:
            cells = {name: printable(_cell(record.get(name))) for name in _FIELDS}
            yield printable(origin), cells | {"note": _cell(record.get("note"))}


def _load(path: Path) -> Any:
    def without_bulk(found: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in found.items() if key in _KEYS_READ}

    with open_text(path) as file:
        text = file.read()
    check_text(path, 1, text)
    try:
        return json.loads(text, object_hook=without_bulk)
    except json.JSONDecodeError as error:
        cause = f"the JSON is broken or cut short ({error.msg}). Export it again."
        raise InputError(at_line(path, error.lineno, cause)) from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} is not JSON as Label Studio writes it.") from error


def _records(task: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if "data" not in task:  # JSON-MIN, which leaves out what was skipped.
        yield task | {"item": task["item"]}
        return
    for annotation in task.get("annotations", ()):
        if annotation.get("was_cancelled") or annotation.get("skipped"):
            continue
        user = annotation.get("completed_by")
        yield annotation | {
            **{each.get("from_name"): each.get("value") for each in annotation["result"]},
            "item": task["data"]["item"],
            "annotator": user.get("email") or user["id"] if isinstance(user, dict) else user,
            "annotation_id": annotation.get("id", 0),
        }


def _cell(value: Any) -> str:
    match value:
        case {"choices": list(parts)} | {"text": list(parts)} | list(parts):
            return "\n".join(map(str, parts)).strip()
    return "" if value is None else str(value).strip()
