"""Exporting new facts by command, page and API, from one study and from one ten times as large.

The corpus is generated, and simulated annotators judge a tenth of the queue.
"""

import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.markdown import print_head, print_row
from benchmarks.project import RESEARCHER, Project
from benchmarks.report import REPEATS, judge, open_study
from benchmarks.visitor import Visitor

TOPS = (5_000, 50_000)
PRECISION = 60
ADDRESSES = {
    "Page, s": "runs/1/new-facts/",
    "API answer, s": "api/runs/1/new-facts/",
    "API download, JSON lines, s": "api/runs/1/new-facts/downloads/facts.jsonl/",
}


def measure(project: Project, top: int) -> dict[str, str]:
    open_study(project, 1, top)
    judge(project, [item["item"] for item in project.items("study")[: top // 10]])
    output = project.folder / "facts.csv"
    told = project.run("export_facts", "run 0", "--precision", PRECISION, "--output", output)
    figures = {
        "Facts exported": f"{told['facts']:,}",
        "`export_facts`, CSV, s": f"{project.seconds:.1f}",
        "Its peak, MB": f"{project.megabytes:.0f}",
    }
    with project.serving() as site:
        lead = Visitor(site).sign_in(RESEARCHER, project.passwords[RESEARCHER])
        for title, address in ADDRESSES.items():
            times = [lead.open(f"{address}?precision={PRECISION}") for _ in range(REPEATS)]
            figures[title] = f"{statistics.median(times):.2f}"
    return figures


def main() -> None:
    columns = []
    for top in TOPS:
        with TemporaryDirectory() as scratch:
            columns.append(measure(Project(Path(scratch)), top))
    print_head("Top N", *(f"{top:,}" for top in TOPS))
    for title in columns[0]:
        print_row(title, *(column[title] for column in columns))


if __name__ == "__main__":
    main()
