"""What commands print about a corpus or a run, whichever way it was made."""

from collections.abc import Callable, Mapping
from typing import Any

from dsre_app.management.base import Outcome
from modeling.corpus.alignment.summary import describe
from modeling.corpus.store import SPLITS
from modeling.errors import MOST_PROBLEMS_SHOWN
from modeling.experiments.models import Corpus, Run
from modeling.metrics import by_title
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
    text, data = scores_outcome("held_out", run.held_out)
    lines = [f"Run “{run}”, held out:", text, run.overrides]
    return Outcome(
        "\n".join(filter(None, lines)), {"run": run.name, **data, "trained_with": run.verdicts}
    )


def scores_outcome(name: str, populations: Mapping[str, dict[str, Any]]) -> Outcome:
    """The full test set's scores go under `name`, which also begins the key of each other's."""
    lines = []
    for title, scores in by_title(populations).items():
        p_at = ", ".join(f"P@{n} {fraction(p)}" for n, p in scores["p_at"].items())
        size = f"{scores['predictions']:,} predictions"
        lines.append(f"  {title} ({size}): AUC {fraction(scores['auc'])}, {p_at}")
        if judged := scores.get("judged_at"):
            shares = ", ".join(f"top {n} {fraction(share)}" for n, share in judged.items())
            lines.append(f"    Share judged: {shares}")
    data = {
        name if population == "full" else f"{name}_{population}": {
            key: value for key, value in scores.items() if key != "curve"
        }
        for population, scores in populations.items()
    }
    return Outcome("\n".join(lines), data)
