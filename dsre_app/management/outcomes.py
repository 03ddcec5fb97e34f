"""What commands print about a corpus or a run, whichever way it was made."""

from collections.abc import Callable
from typing import Any

from dsre_app.management.base import Outcome
from modeling.corpus.alignment.summary import describe
from modeling.corpus.store import SPLITS
from modeling.errors import MOST_PROBLEMS_SHOWN
from modeling.experiments.models import Corpus, Run
from modeling.numbers import fraction


def tell_of_skipped(rows: list[dict[str, Any]], warn: Callable[[str], None]) -> None:
    for row in rows[:MOST_PROBLEMS_SHOWN]:
        warn("Skipped {file}, line {line}: {reason}.".format(**row))


def corpus_outcome(corpus: Corpus, warn: Callable[[str], None]) -> Outcome:
    summary = corpus.summary
    tell_of_skipped(summary["skipped_rows"], warn)
    counts = (
        "{0} ({format}): {sentences:,} sentences, {pairs:,} pairs, {facts:,} facts; "
        "{overlap_pairs:,} overlapping pairs removed, {skipped:,} rows skipped"
    )
    lines = [
        f"Corpus “{corpus}”. NA label: {', '.join(summary['na_labels']) or 'none found'}.",
        *(counts.format(split, **summary[split]) for split in SPLITS if summary[split]["format"]),
        *(f"Entities found {way}: {rows:,} rows" for way, rows in summary["mentions"].items()),
        *(describe(summary["alignment"]) if "alignment" in summary else ()),
    ]
    return Outcome("\n  ".join(lines), {"corpus": corpus.name, **summary})


def run_outcome(run: Run) -> Outcome:
    lines = [f"Run “{run}”, held out:"]
    for title, scores in run.held_out_by_title.items():
        p_at = ", ".join(f"P@{n} {fraction(p)}" for n, p in scores["p_at"].items())
        size = f"{scores['predictions']:,} predictions"
        lines.append(f"  {title} ({size}): AUC {fraction(scores['auc'])}, {p_at}")
    data = {
        "held_out" if population == "full" else f"held_out_{population}": {
            key: value for key, value in scores.items() if key != "curve"
        }
        for population, scores in run.held_out.items()
    }
    return Outcome("\n".join(lines), {"run": run.name, **data})
