import numpy as np
import pytest

from modeling.predictions import TrainingScores
from tests.samples import is_birth


@pytest.fixture
def reader(make_run):
    """A run that reads the training sentences rightly, and is surest of the lowest numbers."""
    run = make_run("reader")
    corpus = run.corpus.open()
    train, born = corpus.train, []
    for pair in range(train.pair_count):
        doubt = int(corpus.pair_names(train, pair)[0].removeprefix("Person")) / 100 - 0.99
        born.append(1 - doubt if any(is_birth(train.texts[s]) for s in train.bag(pair)) else doubt)
    scores = np.log(np.column_stack([1 - np.array(born), born]))
    TrainingScores.of(scores, development=np.zeros(len(born), dtype=bool)).save(run.path())
    return run


@pytest.fixture
def make_round(make_study, reader):
    """The first asks about 103, 105, 109, 111 and 115, which are missing, and 104, wrong."""
    return lambda name="round", **design: make_study(name, [reader], kind="training", **design)
