"""Gives DSRE input just past and far past each limit that the docs state, under a cap on memory.

Files go to the commands, and requests to `dsre serve`. Each must be refused by its limit.
"""

import argparse
import json
import os
import re
import resource
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPConnection
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request

from benchmarks.limits.calls import ANNOTATOR, CALLS, Call
from benchmarks.limits.files import CASES, HEADER, ROW, SHEETS, Case, text, times
from benchmarks.markdown import print_head, print_row
from benchmarks.project import ANNOTATORS, Project
from benchmarks.visitor import Visitor

CAP = 2**30  # Of private, writable memory, for each process.


class Outcome(NamedTuple):
    said: str
    seconds: float
    megabytes: float


def populate(project: Project) -> None:
    test, run, facts = (project.folder / f"{name}.csv" for name in ("test", "run", "kb"))
    text(test, HEADER, ROW, "Cy met Bo.,Cy,Bo,NA\n")
    text(run, "head,tail,relation,score\nCy,Bo,knows,1\n")
    text(facts, "head,relation,tail\n", (f"Name{n},knows,Name{n + 1}\n" for n in range(300)))
    project.run("import_corpus", "corpus", "--test", test)
    project.run("import_run", "corpus", run, "--name=run")
    project.run("create_study", "study", "--runs=run", "--annotators", *ANNOTATORS)


def give_file(project: Project, case: Case, size: int) -> Outcome:
    case.write(project.folder / "FILE", size)
    arguments = shlex.split(case.arguments)
    line = [sys.executable, *([] if arguments[0] == "-c" else ["-m", "dsre_app"]), *arguments]
    started = time.perf_counter()
    with subprocess.Popen(
        line,
        cwd=project.folder,
        env=project.environment | {"PYTHONPATH": str(Path(__file__).parents[2])},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as command:
        said = "".join(command.stderr or ())
        _, status, usage = os.wait4(command.pid, 0)
    return Outcome(said if status else "", time.perf_counter() - started, usage.ru_maxrss / 1024)


def send(project: Project, address: str, headers: dict[str, str], call: Call, size: int) -> Outcome:
    body = call.body(size)
    if not isinstance(body, int | str | None):
        body = json.dumps(body)
    length, pieces = (
        (body, times(" ", body)) if isinstance(body, int) else (len(body or ""), [body or ""])
    )
    headers = headers | {"Content-Type": "application/json", "Content-Length": str(length)}
    _forget_peak(project)
    started = time.perf_counter()
    with closing(HTTPConnection(urlsplit(address).netloc)) as connection:
        method, path = "GET" if body is None else "POST", f"/{call.path.format(size)}"
        with suppress(ConnectionError):  # The server has answered, and takes no more.
            connection.request(method, path, map(str.encode, pieces), headers)
        said = connection.getresponse().read().decode()
    return Outcome(said, time.perf_counter() - started, project.server_megabytes())


def upload(project: Project, visitor: Visitor, case: Case, size: int) -> Outcome:
    """The memory is the site's own. The process that reads the sheet has its cap."""
    case.write(path := project.folder / "FILE", size)
    visitor.open(page := "studies/1/sheets/")
    opening = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="sheet"\r\n\r\n'
    headers = {
        "Content-Type": "multipart/form-data; boundary=edge",
        "X-CSRFToken": visitor.tokens()["csrfmiddlewaretoken"],
    }
    _forget_peak(project)
    started, said = time.perf_counter(), ""
    with path.open("rb") as file:
        body = chain([opening], iter(partial(file.read, 2**20), b""), [b"\r\n--edge--\r\n"])
        try:
            visitor.send(Request(visitor.address + page, body, headers))
        except HTTPError as refusal:
            said = refusal.read().decode()
    return Outcome(said, time.perf_counter() - started, project.server_megabytes())


def _forget_peak(project: Project) -> None:
    Path(f"/proc/{project.server}/clear_refs").write_text("5")


def credentials(project: Project, address: str, who: str) -> dict[str, str]:
    """Pages read the session, and the API the token."""
    cookies = Visitor(address).sign_in(who, project.passwords[who]).cookies
    return {
        "Cookie": "; ".join(f"{each.name}={each.value}" for each in cookies),
        "Authorization": f"Bearer {project.run('api_token', who)['token']}",
    }


def is_refused(case: Case | Call, attempt: Callable[[int], Outcome]) -> bool:
    cells, refused = [], True
    for size in case.sizes:
        said, seconds, megabytes = attempt(size)
        cells += [
            f"{size:,}" if size < 10**15 else f"{size:.0e}",
            f"{seconds:.2f}",
            f"{megabytes:.0f}",
        ]
        if not re.search(case.refusal, said[-100_000:]) or "MemoryError" in said:
            refused = False
            print(f"Not refused by its limit at {size:,}: {said[-300:]}", file=sys.stderr)
    print_row(case.limit, *cells)
    return refused


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern for the limits to try")
    wanted = re.compile(parser.parse_args().only).search
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))  # Every child inherits it.
    with TemporaryDirectory() as folder:
        populate(project := Project(Path(folder)))
        print_head("Limit", "Just past", "s", "MB", "Far past", "s", "MB")
        results = [is_refused(c, partial(give_file, project, c)) for c in CASES if wanted(c.limit)]
        with project.serving() as address:
            headers = {who: credentials(project, address, who) for who in project.passwords}
            results += [
                is_refused(call, partial(send, project, address, headers.get(call.who, {}), call))
                for call in CALLS
                if wanted(call.limit)
            ]
            visitor = Visitor(address).sign_in(ANNOTATOR, project.passwords[ANNOTATOR])
            results += [
                is_refused(case, partial(upload, project, visitor, case))
                for case in SHEETS
                if wanted(case.limit)
            ]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
