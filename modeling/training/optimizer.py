"""Adam that touches only what a loss reaches."""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.optim.adam import adam

from modeling.config.settings import MethodSettings
from modeling.encoders.base import FineTuning
from modeling.encoders.sorting import sort_rows

_EASING_IN = 0.06


class _Update(NamedTuple):
    weights: Tensor
    gradient: Tensor
    mean: Tensor
    square: Tensor
    steps: Tensor


class Optimizer:
    """Skips parameters without a gradient, and the rows that a sparse gradient leaves out.

    So players with separate losses can share one optimiser, and on a CPU a step costs the same
    for any size of vocabulary. The state is a flat dictionary of tensors, as a checkpoint needs it.
    """

    def __init__(
        self, model: nn.Module, settings: MethodSettings, tuning: FineTuning | None = None
    ) -> None:
        self.settings = settings
        self.tuning = tuning
        self.pretrained = set(tuning.network.parameters()) if tuning else set()
        self.parameters = {name: p for name, p in model.named_parameters() if p.requires_grad}
        self.state: dict[str, Tensor] = {}
        for name, parameter in self.parameters.items():
            self.state[f"{name}.steps"] = torch.zeros(
                [], dtype=torch.float32, device=parameter.device
            )
            self.state[f"{name}.mean"] = torch.zeros_like(parameter)
            self.state[f"{name}.square"] = torch.zeros_like(parameter)

    def load(self, state: Mapping[str, Tensor]) -> None:
        for name, tensor in self.state.items():
            tensor.copy_(state[name])

    def descend(self, loss: Tensor, progress: float = 0) -> None:
        """`progress` is the share of training that is done."""
        gradients = torch.autograd.grad(loss, list(self.parameters.values()), allow_unused=True)
        dense: list[_Update] = []
        pretrained: list[_Update] = []
        with torch.no_grad():
            for name, gradient in zip(self.parameters, gradients, strict=True):
                if gradient is None:
                    continue
                state = (self.state[f"{name}.{part}"] for part in _Update._fields[2:])
                update = _Update(self.parameters[name], gradient, *state)
                if gradient.is_sparse:
                    self._update_rows(update)
                else:
                    kind = pretrained if update.weights in self.pretrained else dense
                    kind.append(update._replace(gradient=gradient.contiguous()))
            rate = self.settings.learning_rate
            if self.tuning:
                rate *= _pace(progress)
                _fine_tune(pretrained, self.tuning.rate * _pace(progress))
            _adam(dense, rate, self.settings.weight_decay)

    def _update_rows(self, update: _Update) -> None:
        rows, gradient = _summed_by_row(update.gradient)
        tables = update.weights, update.mean, update.square
        weights, mean, square = touched = [table.index_select(0, rows) for table in tables]
        _adam([_Update(weights, gradient, mean, square, update.steps)], self.settings.learning_rate)
        for table, values in zip(tables, touched, strict=True):
            table.index_copy_(0, rows, values)


def _pace(progress: float) -> float:
    """Fine-tuning eases in, while the new weights are still random, and slows down to the end."""
    return min(progress / _EASING_IN, (1 - progress) / (1 - _EASING_IN))


def _fine_tune(updates: list[_Update], rate: float) -> None:
    """With a gradient of at most unit length, and no decay, which would erase what was learned."""
    if updates:
        length = nn.utils.get_total_norm([update.gradient for update in updates])
        _adam(updates, rate, shrink=length.clamp(min=1))


def _adam(
    updates: list[_Update], rate: float, decay: float = 0, shrink: Tensor | None = None
) -> None:
    weights, gradients, means, squares, steps = map(list, zip(*updates, strict=True))
    adam(
        weights,
        gradients,
        means,
        squares,
        [],
        steps,
        fused=True,
        grad_scale=shrink,
        amsgrad=False,
        beta1=0.9,
        beta2=0.999,
        lr=rate,
        weight_decay=decay,
        eps=1e-8,
        maximize=False,
    )


def _summed_by_row(gradient: Tensor) -> tuple[Tensor, Tensor]:
    """The rows of a sparse gradient, and the whole gradient of each."""
    rows, values = gradient._indices()[0], gradient._values()
    if gradient.is_cpu:
        rows, order = sort_rows(rows)
        rows, counts = torch.unique_consecutive(rows, return_counts=True)
        return rows, F.embedding_bag(order, values, counts.cumsum(0) - counts, mode="sum")
    # Counting distinct rows would make a GPU wait. A repeated one gets the same update twice.
    return rows, values.new_zeros(gradient.shape).index_add_(0, rows, values).index_select(0, rows)
