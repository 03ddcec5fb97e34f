"""The Q-learning sentence selector of He et al. 2020.

An episode walks through one bag for one relation, and calls each sentence positive or unlabeled.
The state is [sentence, relation embedding, mean of the sentences selected so far].
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from modeling.arrays import owners_and_places
from modeling.encoders.placement import upload
from modeling.encoders.segments import Segments

_CENTRE_MOMENTUM = 0.1


@dataclass(frozen=True)
class Selection:
    """Every episode's outcome. All tensors are [sentences, R] bool."""

    chosen: Tensor  # the actions taken
    best: Tensor  # the one sentence of each episode with the highest advantage
    fallback: Tensor  # that sentence, where the episode chose none

    @property
    def positive(self) -> Tensor:
        return self.chosen | self.fallback


class Experience(NamedTuple):
    """Decisions with the states that they were made in, one to a row."""

    sentence: Tensor  # [n, size]
    relation: Tensor  # [n]
    selected_mean: Tensor  # [n, size]
    action: Tensor  # [n]: 0 for unlabeled, 1 for positive
    rewards: Tensor  # [n, 2]: what the whole episode earns with each action here (Eq. 8)


class Selector(nn.Module):
    """The Q-network. Its first layer is kept as three parts, one for each part of the state."""

    def __init__(self, size: int, relations: int, relation_size: int, hidden_size: int) -> None:
        super().__init__()
        self.centre = nn.Buffer(torch.zeros(size))
        self.relation_vectors = nn.Parameter(torch.randn(relations, relation_size))
        self.from_sentence = nn.Linear(size, hidden_size)
        self.from_relation = nn.Linear(relation_size, hidden_size, bias=False)
        self.from_selected = nn.Linear(size, hidden_size, bias=False)
        self.values = nn.Linear(hidden_size, 2)
        # Ties select, so until it has learned something the selector leaves a plain average.
        nn.init.zeros_(self.values.weight)
        nn.init.zeros_(self.values.bias)

    def forward(self, sentence: Tensor, relation: Tensor, selected_mean: Tensor) -> Tensor:
        """[n, 2]: the values of leaving unlabeled and of selecting."""
        hidden = (
            self.from_sentence(sentence)
            + self.from_relation(self.relation_vectors).index_select(0, relation)
            + self.from_selected(selected_mean)
        )
        values: Tensor = self.values(hidden.relu())
        return values

    def loss(self, experience: Experience, *, counterfactual: bool) -> Tensor:
        """Eq. 6, for the action taken or for its lead over the other.

        One decision moves the reward far less than bags differ from each other. The lead cancels
        that difference, which the plain loss needs very many episodes to average out.
        """
        values = self(experience.sentence, experience.relation, experience.selected_mean)
        errors: Tensor = values - experience.rewards  # [n, 2]
        if counterfactual:
            return (errors[:, 1] - errors[:, 0]).square().mean()
        return errors.gather(1, experience.action[:, None]).square().mean()

    @torch.no_grad()
    def recentre(self, vectors: Tensor) -> None:
        """Follow the mean sentence vector: pooled features share an offset that slows learning."""
        self.centre.lerp_(vectors.mean(dim=0), _CENTRE_MOMENTUM)

    def recall(
        self, vectors: Tensor, bags: Segments, chosen: Tensor, queries: Tensor, rewards: Tensor
    ) -> Experience:
        """The decisions of the episodes `queries` [bags, Q], with `rewards` [sentences, Q, 2]."""
        vectors = vectors - self.centre
        relations = bags.spread(queries)  # [sentences, Q]
        actions = chosen.gather(1, relations)
        taken = actions[:, :, None].to(vectors.dtype)
        means = bags.sum_before(taken * vectors[:, None]) / bags.sum_before(taken).clamp(min=1)
        return Experience(
            vectors.repeat_interleave(queries.shape[1], dim=0),
            relations.flatten(),
            means.flatten(0, 1),
            actions.flatten().long(),
            rewards.flatten(0, 1),
        )

    @torch.no_grad()
    def select(self, vectors: Tensor, bags: Segments, epsilon: float = 0.0) -> Selection:
        """Play all bags' episodes for all relations together, one step per sentence position."""
        # Order the rows by position, then by falling bag size: each step is then one slice, and
        # the bags still playing are always the first few.
        owner, place = owners_and_places(bags.host_sizes)
        by_step = np.lexsort((-bags.host_sizes[owner], place))
        order, restore = (upload(rows, vectors.device) for rows in (by_step, by_step.argsort()))
        playing = np.bincount(place).tolist()

        vectors = vectors.index_select(0, order) - self.centre
        sentence = self.from_sentence(vectors)[:, None]  # [sentences, 1, H]
        if_selected = self.from_selected(vectors)[:, None]  # [sentences, 1, H]
        relation = self.from_relation(self.relation_vectors)  # [R, H]
        weight = self.values.weight[1] - self.values.weight[0]
        bias = self.values.bias[1] - self.values.bias[0]
        thresholds = _thresholds(vectors.new_zeros(bags.rows, len(relation)), epsilon)

        selected_mean = vectors.new_zeros(len(bags), *relation.shape)  # [bags, R, H]
        count = vectors.new_zeros(len(bags), len(relation))
        steps = []
        for own, contribution, threshold in zip(
            *(rows.split(playing) for rows in (sentence, if_selected, thresholds)), strict=True
        ):
            selected_mean, count = selected_mean[: len(own)], count[: len(own)]
            advantage = (selected_mean + relation).add_(own).relu_() @ weight + bias  # [bags, R]
            action = advantage >= threshold
            count += action
            selected_mean.lerp_(contribution, (action / count.clamp(min=1))[:, :, None])
            steps.append(advantage)

        advantages = torch.cat(steps).index_select(0, restore)
        chosen = advantages >= thresholds.index_select(0, restore)
        best = bags.is_first_max(advantages)
        return Selection(chosen, best, best & bags.spread(bags.sum(chosen.long()) == 0))


def _thresholds(greedy: Tensor, epsilon: float) -> Tensor:
    """The advantage needed to select. An infinite one, of either sign, forces a random action."""
    if epsilon == 0:
        return greedy
    draw = torch.rand_like(greedy)
    return greedy.masked_fill(draw < epsilon, torch.inf).masked_fill(draw < epsilon / 2, -torch.inf)


class Replay:
    """A ring of the latest decisions. It is short because the encoder keeps moving under it."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.added = 0
        self.columns: list[Tensor] = []

    def add(self, experience: Experience) -> None:
        if not self.columns:
            self.columns = [new.new_empty(self.capacity, *new.shape[1:]) for new in experience]
        count = min(len(experience.action), self.capacity)
        slots = (self.added + torch.arange(count, device=experience.action.device)) % self.capacity
        for column, new in zip(self.columns, experience, strict=True):
            column.index_copy_(0, slots, new[-count:])
        self.added += count

    def sample(self, count: int) -> Experience:
        rows = torch.randint(min(self.added, self.capacity), [count], device=self.columns[0].device)
        return Experience(*(column.index_select(0, rows) for column in self.columns))
