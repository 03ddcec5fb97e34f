import pytest
import torch
from torch import tensor

from modeling.encoders.segments import Segments
from modeling.methods.selector import Experience, Replay, Selector

SIZE, RELATIONS = 6, 4
BAGS = Segments.of(tensor([3, 1, 9, 2, 9, 1, 5]))


@pytest.fixture
def selector():
    selector = Selector(SIZE, RELATIONS, relation_size=3, hidden_size=16).double()
    # Weights that cancel out make both actions common.
    selector.values.weight.data[1] = torch.linspace(-1, 1, 16)
    torch.nn.init.normal_(selector.centre, std=0.1)
    return selector


@pytest.fixture
def vectors():
    return torch.randn(BAGS.rows, SIZE, dtype=torch.double)


def mean_of(selected):
    return torch.stack(selected).mean(0) if selected else torch.zeros(SIZE, dtype=torch.double)


def plain_episode(selector, bag, relation):
    """One sentence at a time, as the paper tells it. Gives the actions and the fallback."""
    selected, advantages = [], []
    for sentence in bag - selector.centre:
        [[leave, select]] = selector(sentence[None], tensor([relation]), mean_of(selected)[None])
        advantages.append((select - leave).item())
        if select >= leave:
            selected.append(sentence)
    fallback = [not selected and advantage == max(advantages) for advantage in advantages]
    return [advantage >= 0 for advantage in advantages], fallback


def test_batched_selection_equals_a_plain_one(selector, vectors):
    selection = selector.select(vectors, BAGS)

    for start, size in zip(BAGS.starts, BAGS.sizes, strict=True):
        bag = slice(start, start + size)
        for relation in range(RELATIONS):
            found = [
                mask[bag, relation].tolist() for mask in (selection.chosen, selection.fallback)
            ]
            assert tuple(found) == plain_episode(selector, vectors[bag], relation)
    assert selection.chosen.any()
    assert selection.fallback[BAGS.spread(BAGS.sizes) > 1].any()


def test_exploration_takes_either_action_at_random():
    selects_all = Selector(SIZE, RELATIONS, relation_size=3, hidden_size=4)
    bags = Segments.of(torch.full([500], 4))

    chosen = selects_all.select(torch.randn(bags.rows, SIZE), bags, epsilon=0.4).chosen

    assert chosen.float().mean().item() == pytest.approx(0.8, abs=0.02)


def test_recalled_states_hold_what_was_selected_before(selector, vectors):
    chosen = torch.rand(BAGS.rows, RELATIONS) < 0.5
    queries = torch.randint(RELATIONS, [len(BAGS), 2])
    rewards = torch.rand(BAGS.rows, 2, 2)
    centred = vectors - selector.centre

    recalled = selector.recall(vectors, BAGS, chosen, queries, rewards)

    assert len(recalled.action) == 2 * BAGS.rows
    for index, (sentence, relation, mean, action, reward) in enumerate(zip(*recalled, strict=True)):
        row, query = divmod(index, 2)
        bag = BAGS.owner[row]
        earlier = [centred[at] for at in range(BAGS.starts[bag], row) if chosen[at, relation]]
        torch.testing.assert_close((sentence, mean), (centred[row], mean_of(earlier)))
        assert (relation, action) == (queries[bag, query], chosen[row, relation])
        assert torch.equal(reward, rewards[row, query])


@pytest.mark.parametrize(
    ("additions", "remembered"),
    [([[1, 2]], {1, 2}), ([[1, 2, 3], [4, 5, 6]], {3, 4, 5, 6}), ([range(9)], {5, 6, 7, 8})],
)
def test_replay_samples_the_latest_decisions(additions, remembered):
    replay = Replay(capacity=4)
    for numbers in additions:
        replay.add(Experience(*[tensor(numbers)] * 5))

    sample = replay.sample(200)

    assert set(sample.rewards.tolist()) == remembered
    assert torch.equal(sample.sentence, sample.rewards)
