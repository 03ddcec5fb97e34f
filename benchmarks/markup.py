"""Follows every link of the hostile project in Chromium, as a researcher and as an annotator.

It fails on text that acts as anything else, on a script error and on a breach of the policy.
"""

import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from urllib.parse import urldefrag

from playwright.sync_api import Page, sync_playwright

from benchmarks.hostile import MARK, TEXT, faults
from benchmarks.hostile_site import Site, hostile_site
from benchmarks.project import ANNOTATORS, RESEARCHER

_ALIKE = 5  # Of addresses that differ only in numbers and in the values of their query.
_LINKS = "[...document.links].map(link => link.href)"
_UNLINKED = {
    RESEARCHER: [
        *(f"studies/1/sheets/download/?for=1&format={x}" for x in ("csv", "tsv", "xlsx", "json")),
        *(f"runs/1/new-facts/facts.{x}?precision=50" for x in ("csv", "tsv", "xlsx", "jsonl")),
    ],
    ANNOTATORS[0]: [],
}


class Walk:
    def __init__(self, site: Site, page: Page) -> None:
        self.site, self.page = site, page
        self.problems: list[str] = []
        self.counts: Counter[str] = Counter()
        page.on("pageerror", lambda error: self.note(str(error)))
        page.on("console", lambda line: self.note(*[line.text] * ("Security Policy" in line.text)))

    def note(self, *problems: str, at: str = "") -> None:
        self.problems += [f"{at or self.page.url}: {problem}" for problem in problems]

    def as_user(self, name: str) -> None:
        home = self.site.address
        self.page.goto(home)
        self.page.get_by_label("Name").fill(name)
        self.page.get_by_label("Password").fill(self.site.project.passwords[name])
        self.page.get_by_role("button", name="Sign in").click()
        self.page.get_by_role("heading", name="Studies").wait_for()
        waiting = [home, *(home + path for path in _UNLINKED[name])]
        seen, kinds = set(waiting), Counter[str]()
        for address in waiting:  # It grows meanwhile.
            for link in self.visit(address):
                kind = re.sub(r"\d+|(?<!format)=[^&]*", "", link)
                if link.startswith(home) and link not in seen and kinds[kind] < _ALIKE:
                    kinds[kind] += 1
                    seen.add(link)
                    waiting.append(link)

    def visit(self, address: str) -> Iterator[str]:
        """Checks a page or a download, and gives its links."""
        reply = self.page.request.get(address)
        media_type, disposition = (
            reply.headers.get(f"content-{h}", "") for h in ("type", "disposition")
        )
        if not reply.ok:
            self.note(f"status {reply.status}", at=address)
        elif "html" in media_type and not disposition:
            yield from self.show(address)
        elif "/api/" not in address:
            self.counts["downloads"] += 1
            self.note(*faults(reply.body(), media_type, disposition), at=address)

    def show(self, address: str) -> list[str]:
        page = self.page
        page.goto(address, wait_until="networkidle")
        self.counts["pages"] += 1
        self.counts["pages that quote the text"] += TEXT in (page.text_content("body") or "")
        self.counts["Plotly charts"] += page.locator(
            ".js-plotly-plot:has(.scatterlayer .trace)"
        ).count()
        if page.locator(f"{MARK}, [{MARK}], mjx-container, .MathJax").count():
            self.note("the text became markup")
        return [
            urldefrag(link).url
            for link in page.evaluate(_LINKS)
            if "_changelist_filters" not in link
        ]


def main() -> None:
    problems = []
    with hostile_site() as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in _UNLINKED:
            walk = Walk(site, browser.new_context().new_page())
            walk.as_user(name)
            print(f"As {name}: {', '.join(f'{n} {what}' for what, n in walk.counts.items())}.")
            problems += walk.problems
    print(*problems or ["All text stayed text, and nothing breached the policy."], sep="\n")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
