"""Training and predicting beside OpenNRE's PCNN+ATT, on generated text of NYT10's shape.

OpenNRE is installed from PyPI into a scratch folder and uses this environment's torch. Both have
the same model size and batch, under Adam. At full size this takes about half an hour.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.markdown import print_head, print_row
from benchmarks.project import Project, finish
from benchmarks.shaped import sentence_counts, write_files
from benchmarks.warm_up import without_warm_up
from modeling.config.registry import WITHOUT_EXTRAS
from modeling.training.process import let_idle_threads_sleep

# The peak memory of a command starts from that of its parent, so torch is loaded last.
lazy from benchmarks.device import product_limit
lazy from modeling.encoders.placement import CPU

OPENNRE = "open-nre==0.1.1", "six"  # It imports six without asking for it.
QUIET = {"TQDM_DISABLE": "1", "PYTHONWARNINGS": "ignore"}
WHOLE_BAGS = ["--method=att", "--set=max_bag_size=10000", "--set=batch_tokens=1000000"]


class Figures(NamedTuple):
    """Seconds, but for the last two."""

    epoch: float  # with scoring the small development split
    testing: float  # predicting, ranking and evaluating
    total: float
    megabytes: float
    auc: float


def past_warm_up(*methods: str) -> dict[str, list[str]]:
    """The options of `train`, by the title of their row."""
    runs = {}
    for method in methods:
        settings = (f"--set={name}={value}" for name, value in without_warm_up(method).items())
        runs[f"`{method}`"] = [f"--method={method}", *settings]
    return runs


def install_opennre(folder: Path) -> None:
    install = "pip", "install", "--quiet", f"--target={folder / 'packages'}", *OPENNRE
    subprocess.run([sys.executable, "-m", *install], check=True)


def run_opennre(folder: Path) -> Figures:
    printed, seconds, megabytes = finish(
        subprocess.Popen(
            [sys.executable, "-m", "benchmarks.opennre_run", folder],
            env=os.environ | QUIET | {"PYTHONPATH": str(folder / "packages")},
            stdout=subprocess.PIPE,
            text=True,
        )
    )
    return Figures(**json.loads(printed.splitlines()[-1]), total=seconds, megabytes=megabytes)


def run_dsre(project: Project, name: str, *options: str) -> Figures:
    path = project.folder / "log.txt"
    with path.open("w") as log:
        run = project.run("train", "c", f"--name={name}", "--set=epochs=1", *options, log=log)
    logged = re.findall(r"\d (.+) took ([\d.]+) s", path.read_text())
    seconds = {work: float(figure) for work, figure in logged}
    testing = seconds["Predicting"] + seconds["Ranking and evaluating"]
    auc = run["held_out"]["auc"]
    total = project.seconds - seconds["Reviewing the training labels"]  # OpenNRE has no such step.
    return Figures(seconds["Epoch 1"], testing, total, project.megabytes, auc)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0, help="times NYT10's size")
    parser.add_argument("--alone", nargs="+", choices=WITHOUT_EXTRAS, help="these, without OpenNRE")
    given = parser.parse_args()
    compared = past_warm_up("att") | {"`att`, whole bags": WHOLE_BAGS} | past_warm_up("pu", "gan")
    runs = past_warm_up(*given.alone) if given.alone else compared
    counts = sentence_counts(given.scale)
    let_idle_threads_sleep()  # OpenNRE's too, whose loaders compete with them for the cores.

    with TemporaryDirectory() as scratch:
        project = Project(Path(scratch))
        if not given.alone:
            install_opennre(project.folder)
        files = write_files(project.folder, given.scale)
        project.run("import_corpus", "c", *(f"--{role}={path}" for role, path in files.items()))
        print(f"Import: {project.seconds:.0f} s, {project.megabytes:,.0f} MB", flush=True)
        rows = {title: run_dsre(project, f"r{n}", *runs[title]) for n, title in enumerate(runs)}
        peer = None if given.alone else run_opennre(project.folder)

    print(f"{counts['train']:,} training and {counts['test']:,} test sentences.")
    print_head(
        "", "Training, sentences/s", "Testing, sentences/s", "Set-up, s", "Memory, MB", "AUC"
    )
    for title, own in (({"OpenNRE": peer} if peer else {}) | rows).items():
        speeds = [f"{counts['train'] / own.epoch:,.0f}", f"{counts['test'] / own.testing:,.0f}"]
        if peer and own is not peer:
            speeds[0] += f" ({peer.epoch / own.epoch:.1f} ×)"
            speeds[1] += f" ({peer.testing / own.testing:.1f} ×)"
        set_up = f"{own.total - own.epoch - own.testing:.0f}"
        print_row(title, *speeds, set_up, f"{own.megabytes:,.0f}", f"{own.auc:.3f}")
    print(product_limit(CPU))


if __name__ == "__main__":
    main()
