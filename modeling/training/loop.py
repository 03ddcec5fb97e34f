"""The one training loop. What happens to a batch is up to the extractor."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from modeling.config import RunConfig
from modeling.methods.base import Batch, Extractor
from modeling.training.batches import Batcher, interleave
from modeling.training.data import TrainingData
from modeling.training.events import DivergenceError
from modeling.training.optimizer import Optimizer

_STEPS_BETWEEN_CHECKS = 50  # Reading a loss makes a GPU wait, so it is not done at every step.


class Trainer:
    def __init__(self, extractor: Extractor, data: TrainingData, config: RunConfig) -> None:
        self.extractor = extractor
        self.config = config
        self.optimizer = Optimizer(extractor, config.method_settings, extractor.encoder.tuning)
        self.labeled, *self.unlabeled = (
            Batcher(bags, extractor.relations, config, extractor.device)
            for bags in (data.labeled, *data.unlabeled)
        )

    def run_epoch(self, epoch: int, on_step: Callable[[float], None]) -> dict[str, float]:
        """Train epoch 1, 2, ... and return the averages of what the extractor recorded.

        `on_step` is told what share of the epoch each step was.
        """
        # All randomness starts afresh from the seed and the epoch, so checkpoints need hold none.
        rng = np.random.default_rng([self.config.seed, epoch])
        torch.manual_seed(int(rng.integers(2**63)))
        self.extractor.train()
        self.extractor.start_epoch()

        plan = self.labeled.plan_epoch(rng)
        step = _Step(
            self.optimizer,
            self.labeled.endless(rng),
            interleave(self.unlabeled, rng),
            sum(len(source.bags) for source in self.unlabeled) / len(self.labeled.bags),
        )
        for number, batch in enumerate(self.labeled.batches(plan, rng)):
            step.number = number
            step.progress = (epoch - 1 + (number + 1) / len(plan)) / self.extractor.settings.epochs
            self.extractor.learn(batch, step)
            if number % _STEPS_BETWEEN_CHECKS == 0:
                step.check_finite()
            on_step(1 / len(plan))
        step.check_finite()
        return step.averages()


@dataclass
class _Step:
    optimizer: Optimizer
    labeled: Iterator[Batch]
    unlabeled: Iterator[Batch]
    unlabeled_ratio: float
    number: int = 0
    progress: float = 0.0
    totals: dict[str, Tensor] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=lambda: defaultdict(int))

    def descend(self, loss: Tensor) -> None:
        self.optimizer.descend(loss, self.progress)

    def record(self, **measures: Tensor) -> None:
        for name, value in measures.items():
            self.totals[name] = self.totals.get(name, 0) + value.detach()
            self.counts[name] += 1

    def draw_labeled(self) -> Batch:
        return next(self.labeled)

    def draw_unlabeled(self) -> Batch:
        return next(self.unlabeled)

    def averages(self) -> dict[str, float]:
        return {name: float(total) / self.counts[name] for name, total in self.totals.items()}

    def check_finite(self) -> None:
        for name, total in self.totals.items():
            if not total.isfinite():
                raise DivergenceError(f"the {name.replace('_', ' ')}")
