"""Reading an uploaded sheet in a process of its own, under a cap on memory.

Any annotator may upload one, and a few kilobytes within every limit can take gigabytes to parse.
When the reader of workbooks runs out of memory it ends its process, which must not be the site.
"""

import json
import os
import resource
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any
from uuid import UUID

import django

from modeling import lifeline
from modeling.errors import InputError
from modeling.unpacking import unpacks_beyond
from modeling.worksheets import is_workbook

if TYPE_CHECKING:  # The child can import models only once Django is set up.
    from annotation.judging.ledger import Submission

MAX_MEMORY = 2**30
_HARMLESS_BYTES = 10**6  # Of text, which is then spared a process's start.

_one_at_a_time = Lock()


def read_confined(path: Path, **options: Any) -> list[Submission]:
    """As `read_sheet`."""
    from annotation.judging.ledger import Submission
    from annotation.judging.sheets import read_sheet

    if not (is_workbook(path) or unpacks_beyond(path, _HARMLESS_BYTES)):
        return read_sheet(path, **options)
    arguments = str(path), json.dumps(options)
    with _one_at_a_time:
        child = lifeline.spawn(__name__, *arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        printed, complaint = child.communicate()
    if "MemoryError" in complaint or child.returncode < 0:
        raise InputError(
            f"{path.name} takes more than {MAX_MEMORY // 2**30} GB of memory to read. "
            "Keep only the table, or split it."
        )
    if child.returncode:
        raise RuntimeError(f"The sheet's reader failed: {complaint}")
    if isinstance(result := json.loads(printed), str):
        raise InputError(result)
    return [Submission(**each | {"token": UUID(each["token"])}) for each in result]


def _main(path: str, options: str) -> None:
    """Prints the submissions, or why the sheet is refused."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy would reserve memory for every core.
    django.setup()
    from annotation.judging.sheets import read_sheet

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # The system has set a lower one.
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    try:
        result: object = [vars(each) for each in read_sheet(Path(path), **json.loads(options))]
    except InputError as error:
        result = str(error)
    json.dump(result, sys.stdout, default=str)


if __name__ == "__main__":
    _main(*sys.argv[1:])
