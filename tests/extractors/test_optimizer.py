import copy

import torch
from torch import nn, tensor

from modeling.config.settings import MethodSettings
from modeling.training.optimizer import Optimizer


def test_steps_equal_those_of_torch_adam_and_sparse_adam():
    ours = nn.Sequential(nn.Embedding(6, 3, sparse=True), nn.Linear(3, 2)).double()
    theirs = copy.deepcopy(ours)
    optimizer = Optimizer(ours, MethodSettings(learning_rate=0.01, weight_decay=0.1))
    references = [
        torch.optim.SparseAdam(theirs[0].parameters(), lr=0.01),
        torch.optim.Adam(theirs[1].parameters(), lr=0.01, weight_decay=0.1),
    ]

    for words in ([0, 1, 1], [2], [1, 4], [0, 2]):
        optimizer.descend(ours(tensor(words)).square().sum())
        theirs.zero_grad()
        theirs(tensor(words)).square().sum().backward()
        for reference in references:
            reference.step()

    torch.testing.assert_close(ours.state_dict(), theirs.state_dict(), atol=1e-5, rtol=0)


def test_a_parameter_outside_the_loss_stays_put():
    players = nn.ParameterList([torch.ones(2), torch.ones(2)])
    optimizer = Optimizer(players, MethodSettings(weight_decay=0.1))
    optimizer.descend(players[0].sum())
    after_its_turn = players[0].tolist()

    optimizer.descend(players[1].sum())

    assert players[0].tolist() == after_its_turn != [1, 1]
