"""What commands print about a run, whichever way it was made."""

from dsre_app.management.base import Outcome
from modeling.experiments.models import Run
from modeling.numbers import fraction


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
