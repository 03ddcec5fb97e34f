"""What verdicts on training pairs gain, if the product chooses the pairs and if chance does.

A corpus's own labels are the hidden truth. Its training labels are made wrong, and a simulated
annotator, who never errs, answers from the truth. The test split stays as it is.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from benchmarks.markdown import print_head, print_row
from benchmarks.wrong_labels import with_wrong_labels
from modeling.arrays import Array
from modeling.config import RunConfig
from modeling.corpus import Corpus
from modeling.corpus.corrections import Corrections
from modeling.corpus.importing import read_corpus
from modeling.corpus.split import is_among
from modeling.doubts import doubted_facts
from modeling.metrics import evaluate
from modeling.ranking import Ranking
from modeling.training.process import let_idle_threads_sleep
lazy from modeling.training.run import train
lazy from modeling.training.selection import review_training_split

CHOSEN, RANDOM = 500, (500, 1_000)


class Result(NamedTuple):
    auc: float
    added: float = 0
    removed: float = 0

    def __str__(self) -> str:
        changes = f" (+{self.added:.0f}, −{self.removed:.0f})" if self.added + self.removed else ""
        return f"{self.auc:.3f}{changes}"


def simulate(true: Corpus, config: RunConfig, folder: Path) -> Iterator[Result]:
    """With no verdicts, with the chosen ones, and with each number of random ones."""
    corpus = with_wrong_labels(true, config.seed)

    def result_with(verdicts: Corrections) -> Result:
        scores = train(corpus.corrected(verdicts), config, folder, cache=folder).scores
        held_out = evaluate(corpus, Ranking.from_scores(corpus.test, corpus.relations, scores))
        counts = verdicts.counts(corpus.train)
        return Result(held_out["full"]["auc"], counts["added"], counts["removed"])

    def answered(questions: Array) -> Corrections:
        stated = is_among(questions, true.train.facts)
        return Corrections(questions, stated, simulated=np.ones_like(stated))

    nothing = answered(corpus.train.facts[:0])
    yield result_with(nothing)
    scores, _ = review_training_split(corpus, folder, "auto")
    doubted = doubted_facts(corpus.train, scores, nothing)
    yield result_with(answered(doubted[:CHOSEN]))
    # Chance draws from the pairs that are trained on, and each gets the product's own question.
    useful = doubted[~scores.development[doubted[:, 0]]]
    one_for_each_pair = useful[np.unique(useful[:, 0], return_index=True)[1]]
    shuffled = np.random.default_rng([config.seed, 1]).permutation(one_for_each_pair)
    for count in RANDOM:
        yield result_with(answered(shuffled[:count]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, help="folders of train.txt and test.txt")
    parser.add_argument("--method", default="att")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    given = parser.parse_args()
    let_idle_threads_sleep()

    print_head("Corpus", "Seed", "None", f"{CHOSEN} chosen", *(f"{n:,} random" for n in RANDOM))
    for source in given.corpora:
        true = read_corpus(train=source / "train.txt", test=source / "test.txt").corpus
        rows = []
        with TemporaryDirectory() as scratch:
            for seed in given.seeds:
                config = RunConfig.build(given.method, None, seed, {})
                rows.append(list(simulate(true, config, Path(scratch))))
                print_row(f"`{source.name}`", str(seed), *map(str, rows[-1]))
        print_row(f"`{source.name}`", "Mean", *(str(Result(*row)) for row in np.mean(rows, axis=0)))


if __name__ == "__main__":
    main()
