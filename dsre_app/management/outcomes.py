"""What commands print about a run, whichever way it was made."""

from dsre_app.management.base import Outcome
from modeling.experiments.charts import TEST_SETS
from modeling.experiments.models import Run
from modeling.experiments.templatetags.display import fraction


def run_outcome(run: Run) -> Outcome:
    scores = {
        test_set: {key: value for key, value in held_out.items() if key != "curve"}
        for test_set, held_out in run.held_out.items()
    }
    lines = [f"Run “{run}”, held out:"]
    for test_set, title in TEST_SETS.items():
        if each := scores.get(test_set):
            p_at = ", ".join(f"P@{n} {fraction(p)}" for n, p in each["p_at"].items())
            lines.append(f"  {title}: AUC {fraction(each['auc'])}, {p_at}")
    full = scores.pop("full")
    data = {"run": run.name, "held_out": full} | {f"held_out_{k}": v for k, v in scores.items()}
    return Outcome("\n".join(lines), data)
