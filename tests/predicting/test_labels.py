import numpy as np
import pytest

from modeling.metrics import evaluate
from modeling.ranking import Ranking
from tests.samples import read_rows, row


@pytest.mark.parametrize(
    "names", [("NA", "c", "a", "b"), ("no_relation", "b", "c", "a"), ("Other", "C", "B", "z")]
)
def test_permuting_the_labels_changes_no_metric(tmp_path, names):
    """The first name is NA's, wherever it comes in the alphabet or in the file."""
    chance = np.random.default_rng(0)
    classes = chance.integers(4, size=60)
    scores = np.eye(4)[classes] + chance.normal(size=(60, 4)) - 9

    def held_out(names):
        rows = [row(f"H{n:02}", "T", names[each]) for n, each in enumerate(classes)]
        corpus, summary, *_ = read_rows(tmp_path, test=sorted(rows, key=lambda r: r["relation"]))
        assert summary["na_labels"] == [names[0]]
        columns = scores[:, [names.index(name) for name in corpus.relations]]
        full = evaluate(corpus, Ranking.from_scores(corpus.test, corpus.relations, columns))["full"]
        del full["relations"]
        return full

    assert held_out(names) == held_out(("None", "a", "b", "c"))
