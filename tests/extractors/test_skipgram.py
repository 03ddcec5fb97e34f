from itertools import permutations

import numpy as np
import torch
from torch.nn import functional as F

from modeling.training.skipgram import SkipGramLearner
from modeling.training.vectors import standardised


def test_a_step_climbs_the_plain_log_likelihood(monkeypatch):
    learner = SkipGramLearner(np.ones(40), 6, np.random.default_rng(0))
    tables = [learner.words.table.normal_(), learner.contexts.table.normal_()]
    words, noise = torch.randint(40, [2, 32]), torch.randint(40, [2, 16])
    sentences = torch.randint(6, [64]).sort().values.view(2, 32)
    found = []

    def keep(rows, gradients):
        found.append(torch.zeros(40, 6).index_add_(0, rows.flatten(), gradients.flatten(0, 1)))

    for table in learner.words, learner.contexts:
        monkeypatch.setattr(table, "ascend", keep)

    learner._learn(words, sentences, noise)

    centres, contexts = tables = [table.clone().requires_grad_() for table in tables]
    likelihood = 0
    for block in range(2):
        for at, other in permutations(range(32), 2):
            if abs(at - other) <= 5 and sentences[block, at] == sentences[block, other]:
                centre = centres[words[block, at]]
                right = F.logsigmoid(contexts[words[block, other]] @ centre)
                wrong = 5 * F.logsigmoid(-contexts[noise[block]] @ centre).mean()
                likelihood += (6 - abs(at - other)) / 5 * (right + wrong)
    expected = torch.autograd.grad(likelihood, tables)
    torch.testing.assert_close(found, expected, atol=1e-3, rtol=1e-4)


def test_words_of_one_topic_come_out_nearest_each_other():
    rng = np.random.default_rng(0)
    topics = rng.integers(10, size=20_000)
    tokens = (20 * topics[:, None] + rng.integers(20, size=(len(topics), 7))).ravel()
    learner = SkipGramLearner(np.bincount(tokens), 16, rng)

    learner.read(tokens, np.full(len(topics), 7))

    vectors = standardised(learner.vectors)
    nearest = np.argsort(-vectors @ vectors.T)[:, :20]
    assert (nearest // 20 == np.arange(200)[:, None] // 20).all()


def test_text_without_a_known_word_changes_nothing():
    learner = SkipGramLearner(np.array([5, 3]), 4, np.random.default_rng(0))
    before = learner.vectors.copy()

    learner.read(np.array([2, 7, 900]), np.array([3]))

    np.testing.assert_array_equal(learner.vectors, before)
