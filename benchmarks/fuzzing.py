"""Schemathesis against the whole API of a populated project, as an annotator and as a researcher.

With `DATABASE_URL` set to an empty database it uses that. No worker runs, so no job is started.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from benchmarks.hostile_site import Site, hostile_site
from benchmarks.project import ANNOTATORS, RESEARCHER

_CONFIG = "schemathesis.toml"
_CLOSE = "studies_close"  # It comes last, since a closed study refuses nearly everything.


def fuzz(site: Site, who: str, examples: int, *selection: str) -> int:
    """Returns the exit status of Schemathesis."""
    line = [
        *(str(Path(sys.executable).with_name("schemathesis")), f"--config-file={_CONFIG}", "run"),
        f"{site.address}api/schema/",
        f"--header=Authorization: Bearer {site.tokens[who]}",
        *("--checks=not_a_server_error", "--continue-on-failure", "--max-redirects=0"),
        *("--seed=0", f"--max-examples={examples}", "--suppress-health-check=all"),
        *("--warnings=off", "--no-color", *selection),
    ]
    print(f"\nAs {who}:", flush=True)
    return subprocess.run(line, cwd=site.project.folder, check=False).returncode


def _known_ids(site: Site) -> str:
    """Most requests name rows that exist. Guessed numbers would hardly get past a 404."""
    answers = site.call(ANNOTATORS[0], "GET", "studies/1/answers/")["results"]
    items = [each["question"]["item"] for each in answers]
    known = {
        "ids": ([1, 2, 3, 4], ["path.id", "body.runs[*]"]),
        "only": ([1], ["path.study_id", "body.corpus"]),
        "items": (items, ["path.item", "body.item"]),
        "people": ([*ANNOTATORS], ["body.user", "body.adjudicator", "body.annotators[*]"]),
    }
    lines = [f"dictionaries.{name}.values = {json.dumps(v)}" for name, (v, _) in known.items()]
    for name, (_, places) in known.items():
        choice = f'{{dictionary = "{name}", probability = 0.8}}'
        lines += [f'parameters."{place}" = {choice}' for place in places]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=int, default=100, help="for each operation")
    examples = parser.parse_args().examples
    with hostile_site() as site:
        (site.project.folder / _CONFIG).write_text(_known_ids(site))
        statuses = [
            fuzz(site, ANNOTATORS[0], examples),
            fuzz(site, RESEARCHER, examples, f"--exclude-operation-id={_CLOSE}"),
            fuzz(site, RESEARCHER, examples, f"--include-operation-id={_CLOSE}"),
        ]
    sys.exit(max(statuses))


if __name__ == "__main__":
    main()
