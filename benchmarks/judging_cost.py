"""How many judgements a target saves on published prediction lists, with simulated annotators.

The folder holds test.txt, human_verdicts.tsv and predictions/*.tsv. The annotators
answer from the verdicts, and a fact that these do not cover is wrong.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from annotation.stats.stopping import planned_share
from benchmarks.simulation import SimulatedStudy
from benchmarks.verdicts import read_human_verdicts, statement
from modeling.arrays import Array
from modeling.corpus.importing import read_corpus
from modeling.prediction_tables import read_ranking
from modeling.results import Results

ANSWERS = 2  # For each item, in every design.


class Published(NamedTuple):
    lists: dict[str, Array]  # Each system's top N, as places in the two arrays below.
    truth: Array
    gold: Array


def read_published(folder: Path, top: int) -> Published:
    corpus = read_corpus(test=folder / "test.txt").corpus
    verdicts = read_human_verdicts(folder / "human_verdicts.tsv")
    tops = {
        path.stem: [
            (each.pair, each.relation_name, each.gold)
            for each in Results(corpus, read_ranking(path, corpus)).top(top)
        ]
        for path in sorted(folder.glob("predictions/*.tsv"))
    }
    facts = {fact: place for place, fact in enumerate(sorted(set().union(*tops.values())))}
    truth = [
        any(
            verdicts.get(statement(*corpus.test_pair_ids(pair), relation, corpus.test.texts[each]))
            for each in corpus.test.bag(pair)
        )
        for pair, relation, _ in facts
    ]
    lists = {name: np.array([facts[fact] for fact in listed]) for name, listed in tops.items()}
    return Published(lists, np.array(truth), np.array([gold for _, _, gold in facts]))


def simulate(published: Published, target: float, seeds: Iterable[int]) -> tuple[Array, Array]:
    """For each seed, the items judged and whether each list's interval held its precision."""
    lists, truth, gold = published
    judged, covered = [], []
    for seed in seeds:
        study = SimulatedStudy(truth, gold, np.zeros_like(truth), np.random.default_rng(seed))
        study.add_runs(list(lists.values()))
        study.judge_to_target(target)
        judged.append(study.judged)
        covered.append(study.covered())
    return np.array(judged), np.array(covered)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--top", type=int, default=500)
    parser.add_argument("--target", type=float, default=0.05)
    parser.add_argument("--seeds", type=int, default=2000)
    options = parser.parse_args()
    lists, truth, gold = published = read_published(options.folder, options.top)
    judged, covered = simulate(published, options.target, range(options.seeds))
    for (name, items), coverage in zip(lists.items(), covered.mean(axis=0), strict=True):
        print(
            f"{name}: P@{len(items)} {truth[items].mean():.3f}, "
            f"automatic {gold[items].mean():.3f}, coverage {coverage:.1%}"
        )
    sizes = [(len(items), len(items)) for items in lists.values()]
    planned = planned_share(sizes, options.target) * len(truth)
    one_stratum = published._replace(gold=np.zeros_like(gold))
    unstratified, _ = simulate(one_stratum, options.target, range(options.seeds))
    in_full = ANSWERS * sum(map(len, lists.values()))
    for design, answers in {
        "Each list in full": in_full,
        "Shared items once": ANSWERS * len(truth),
        "The planned worst-case size": ANSWERS * planned,
        "Looks without strata": ANSWERS * unstratified.mean(),
        "Looks, one annotator far ahead": judged.mean() + judged.clip(min=planned).mean(),
        "Looks": ANSWERS * judged.mean(),
    }.items():
        print(f"{design}: {answers:.0f} answers, {in_full / answers:.1f} times fewer")


if __name__ == "__main__":
    main()
