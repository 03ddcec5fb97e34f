"""The verdicts in a filled sheet, or in Label Studio's export."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from hashlib import blake2b, file_digest
from pathlib import Path
from typing import NamedTuple
from uuid import UUID

from annotation.judging.ledger import Submission
from annotation.judging.models import Verdict
from annotation.judging.sheets import label_studio
from modeling.errors import InputError, at_line, refuse_any
from modeling.numbers import parse_serial_number
from modeling.tables import read_table
from modeling.unpacking import unpacks_beyond
from modeling.worksheets import is_workbook

MAX_SHEET_BYTES = 500 * 10**6

_SPELLINGS = {
    Verdict.YES: ("yes", "y", "1", "1.0", "1,0", "1.00", "1,00", "true"),
    Verdict.NO: ("no", "n", "0", "0.0", "0,0", "0.00", "0,00", "false"),
    Verdict.UNSURE: ("unsure", "u", "?"),
}
_VERDICTS = {each: verdict for verdict, spellings in _SPELLINGS.items() for each in spellings}


class _Record(NamedTuple):
    origin: str
    cells: dict[str, str]


def read_verdict(cell: str) -> Verdict:
    """A verdict as people and spreadsheets write it."""
    if verdict := _VERDICTS.get(cell.strip().casefold()):
        return verdict
    raise ValueError(f"the verdict “{cell}” is not yes, no or unsure.")


def read_sheet(path: Path, *, from_user: str = "", simulated: bool = False) -> list[Submission]:
    """One for each item that has a verdict. Their token stands for the file's content."""
    if not is_workbook(path) and unpacks_beyond(path, MAX_SHEET_BYTES):
        raise InputError(f"{path.name} is larger than {MAX_SHEET_BYTES // 10**6} MB. Split it.")
    filled = list(_filled_records(path))
    used = {name for _, cells in filled for name, cell in cells.items() if cell}
    if "annotation_id" in used and "verdict" not in used:
        cause = "has annotations, but no choice named “verdict”. Use DSRE's labelling config."
        raise InputError(f"{path.name} {cause}")
    by_item, problems = defaultdict(list), []
    for record in _of_one_user(path, filled, from_user):
        try:
            by_item[parse_serial_number(record.cells["item"], "item")].append(record)
        except ValueError as error:
            if record.cells["verdict"]:
                problems.append(f"{record.origin}{error}")
    with path.open("rb") as file:
        token = UUID(bytes=file_digest(file, lambda: blake2b(digest_size=16)).digest())
    submissions = []
    for number, records in by_item.items():
        try:
            submissions += _submission(number, records, token, simulated)
        except InputError as error:
            problems.append(str(error))
    refuse_any(problems)
    return submissions


def _filled_records(path: Path) -> Iterator[_Record]:
    if label_studio.is_json(path):
        found = label_studio.read_export(path)
    else:
        rows = read_table(path, ("item", "verdict"), ("note", *label_studio.COLUMNS))
        found = ((at_line(path, row.line, ""), row.cells) for row in rows)
    for origin, cells in found:
        if cells["annotation_id"] and not cells["annotator"]:
            cells["annotator"] = "unknown"  # A deleted account is not any other user.
        if cells["verdict"] or cells["note"] or cells["annotation_id"]:
            yield _Record(origin, cells)


def _of_one_user(path: Path, records: list[_Record], chosen: str) -> list[_Record]:
    """Two people's answers under one name would pass for one person's, and lose the other's."""
    users = Counter(cells["annotator"] for _, cells in records if cells["annotator"])
    listed = ", ".join(f"{user} ({count:,})" for user, count in sorted(users.items()))
    if not chosen:
        if len(users) > 1:
            raise InputError(
                f"{path.name} holds the answers of several users: {listed}. "
                "Say whose to import, with --from-user or “From user”."
            )
        return records
    if own := [each for each in records if each.cells["annotator"].casefold() == chosen.casefold()]:
        return own
    raise InputError(f"{path.name} has no answers by “{chosen}”. Its users: {listed or 'none'}.")


def _submission(
    number: int, records: Sequence[_Record], token: UUID, simulated: bool
) -> list[Submission]:
    """An item's rows must agree, but a later annotation replaces an earlier one."""
    answered = [record for record in records if record.cells["verdict"]]
    if not answered:
        return []
    if all(record.cells["annotation_id"] for record in answered):
        records = answered = [max(answered, key=_recency)]
    verdicts = set()
    for origin, cells in answered:
        try:
            verdicts.add(read_verdict(cells["verdict"]))
        except ValueError as error:
            raise InputError(f"{origin}{error}") from error
        if len(verdicts) > 1:
            raise InputError(f"{origin}item {number} has another verdict further up.")
    origin, cells = answered[0]
    submission = Submission(
        number,
        verdicts.pop(),
        note="\n".join(dict.fromkeys(filter(None, (each.cells["note"] for each in records)))),
        milliseconds=_milliseconds(cells["lead_time"]),
        token=token,
        simulated=simulated,
        origin=origin,
    )
    return [submission]


def _recency(record: _Record) -> tuple[str, str]:
    # Times are ISO 8601 in UTC, with no fraction on a whole second.
    return record.cells["updated_at"].removesuffix("Z"), record.cells["annotation_id"].zfill(20)


def _milliseconds(seconds: str) -> int | None:
    """A time that cannot be read is unknown, which is no reason to refuse the answer."""
    try:
        milliseconds = 1000 * float(seconds.replace(",", "."))
    except ValueError:
        return None
    return round(milliseconds) if 0 <= milliseconds < math.inf else None
