"""Times DSRE's desk and Label Studio's, side by side, on the same facts and PostgreSQL server."""

import argparse
import random
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
from playwright.sync_api import Route, sync_playwright

from benchmarks.judging_speed import dsre, label_studio
from benchmarks.judging_speed.tool import Fact, Tool
from benchmarks.markdown import print_head, print_row

ROUNDS, CYCLES, WARM_UP, KEY_PRESSES = 10, 20, 10, 20
_SHOWN = r"document.body.innerText.match(/Person_\d+/)?.[0]"


def make_facts(count: int) -> list[Fact]:
    """One sentence of about 170 characters each."""
    chance = random.Random(0)
    words = (
        "a and at board born city council for from later mayor of opened river since the".split()
    )

    def fact(head: str, tail: str) -> Fact:
        text = chance.choices(words, k=28)
        sentence = " ".join([*text[:7], head, *text[7:16], tail, *text[16:]])
        return Fact(head, tail, f"relation_{chance.randrange(5)}", sentence)

    return [fact(f"Person_{n}", f"Town_{chance.randrange(5_000)}") for n in range(count)]


def measure(tools: Sequence[Tool]) -> Iterator[tuple[str, Sequence[float]]]:
    yield "Answer and next item, new study, ms", cycle_milliseconds(tools)
    kilobytes, seconds = zip(*map(in_browser, tools), strict=True)
    yield "Key press to next item, ms", [1000 * each for each in seconds]
    yield "Desk with an empty cache, KB", kilobytes
    for tool in tools:
        tool.judge_up_to(0.5)
    yield "Answer and next item, half judged, ms", cycle_milliseconds(tools)
    for tool in tools:
        tool.judge_up_to(1)
    yield "Export of all judgements, s", [tool.researcher.open(tool.export) for tool in tools]


def cycle_milliseconds(tools: Sequence[Tool]) -> list[float]:
    """The tools take turns, so that a slow spell of the machine falls on both."""

    def cycles(tool: Tool, count: int) -> list[float]:
        return [tool.cycle(tool.annotators[turn % 2]) for turn in range(count)]

    for tool in tools:
        for annotator in tool.annotators:
            tool.begin(annotator)
        cycles(tool, WARM_UP)
    rounds = [[cycles(tool, CYCLES) for tool in tools] for _ in range(ROUNDS)]
    return [1000 * median(chain(*of_tool)) for of_tool in zip(*rounds, strict=True)]


def in_browser(tool: Tool) -> tuple[float, float]:
    """The kilobytes that the desk loads, and the seconds until a submit shows the next item."""
    annotator, seconds = tool.annotators[0], []

    def only_the_tool(route: Route) -> None:
        # Label Studio's server would fetch its tips from the internet.
        own = route.request.url.startswith(annotator.address) and "tips" not in route.request.url
        route.continue_() if own else route.abort()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(service_workers="block")
        for cookie in annotator.cookies:
            value, address = cookie.value or "", annotator.address
            context.add_cookies([{"name": cookie.name, "value": value, "url": address}])
        page = context.new_page()
        page.route("**/*", only_the_tool)
        loaded = []
        page.on("requestfinished", lambda request: loaded.append(request))
        page.goto(annotator.address + tool.desk)
        page.wait_for_function(_SHOWN, timeout=120_000)
        page.wait_for_timeout(1000)
        sizes = [request.sizes()["responseBodySize"] for request in list(loaded)]
        for _ in range(KEY_PRESSES):
            before = page.evaluate(_SHOWN)
            for key in tool.keys[:-1]:
                page.keyboard.press(key)
                page.wait_for_timeout(100)
            started = time.perf_counter()
            page.keyboard.press(tool.keys[-1])
            page.wait_for_function(f"before => ![before, undefined].includes({_SHOWN})", arg=before)
            seconds.append(time.perf_counter() - started)
            page.wait_for_timeout(700)
    return sum(sizes) / 1000, median(seconds)


@contextmanager
def scratch(server: str) -> Iterator[tuple[Path, str]]:
    """A folder and an empty database."""
    name = f"benchmark_{uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection, TemporaryDirectory() as folder:
        connection.execute(f"CREATE DATABASE {name}".encode())
        try:
            yield Path(folder), urlsplit(server)._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)".encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", metavar="POSTGRES_URL", help="where databases may be created")
    parser.add_argument("--label-studio", type=Path, help="its command; without, DSRE alone")
    parser.add_argument("--sizes", nargs="+", type=int, default=[10_000, 100_000])
    given = parser.parse_args()
    starts: list[Callable[..., AbstractContextManager[Tool]]] = [dsre.running]
    if given.label_studio:
        starts.append(partial(label_studio.running, given.label_studio))

    print_head("", "Items", "DSRE", "Label Studio", "Ratio")
    for size in given.sizes:
        with ExitStack() as stack:
            facts, tools = make_facts(size), []
            for start in starts:
                place = stack.enter_context(scratch(given.server))
                tools.append(stack.enter_context(start(facts, *place)))
            for title, (ours, *others) in measure(tools):
                theirs = (others[0], others[0] / ours) if others else ()
                print_row(title, f"{size:,}", f"{ours:.2f}", *(f"{each:.1f}" for each in theirs))


if __name__ == "__main__":
    main()
