"""A corpus's human_verdicts.tsv: head, tail, relation, sentence, verdict."""

import csv
from pathlib import Path

Statement = tuple[str, str, str, str]


def read_human_verdicts(path: Path) -> dict[Statement, bool]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {
            statement(row["head"], row["tail"], row["relation"], row["sentence"]): (
                row["verdict"] == "yes"
            )
            for row in rows
        }


def statement(head_id: str, tail_id: str, relation: str, sentence: str) -> Statement:
    # A sheet puts an apostrophe before a sentence that starts with "-lrb-".
    return head_id, tail_id, relation, sentence.strip().lstrip("'")
