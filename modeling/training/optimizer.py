"""Adam that touches only what a loss reaches."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from modeling.config.settings import MethodSettings

_BETAS = (0.9, 0.999)
_EPSILON = 1e-8


class Optimizer:
    """Skips parameters without a gradient, and the rows that a sparse gradient leaves out.

    So players with separate losses can share one optimiser, and a step costs the same for any
    size of vocabulary. The state is a flat dictionary of tensors, as a checkpoint needs it.
    """

    def __init__(self, model: nn.Module, settings: MethodSettings) -> None:
        self.settings = settings
        self.parameters = dict(model.named_parameters())
        self.state: dict[str, Tensor] = {}
        for name, parameter in self.parameters.items():
            self.state[f"{name}.steps"] = torch.tensor(0)
            self.state[f"{name}.mean"] = torch.zeros_like(parameter)
            self.state[f"{name}.square"] = torch.zeros_like(parameter)

    def load(self, state: Mapping[str, Tensor]) -> None:
        for name, tensor in self.state.items():
            tensor.copy_(state[name])

    def descend(self, loss: Tensor) -> None:
        gradients = torch.autograd.grad(loss, list(self.parameters.values()), allow_unused=True)
        with torch.no_grad():
            for name, gradient in zip(self.parameters, gradients, strict=True):
                if gradient is not None:
                    self._update(name, gradient)

    def _update(self, name: str, gradient: Tensor) -> None:
        steps = int(self.state[f"{name}.steps"].add_(1))
        tables = (self.parameters[name], self.state[f"{name}.mean"], self.state[f"{name}.square"])
        if not gradient.is_sparse:
            self._adam(steps, gradient.add(tables[0], alpha=self.settings.weight_decay), *tables)
            return
        gradient = gradient.coalesce()
        rows = gradient.indices()[0]
        touched = [table.index_select(0, rows) for table in tables]
        self._adam(steps, gradient.values(), *touched)
        for table, values in zip(tables, touched, strict=True):
            table.index_copy_(0, rows, values)

    def _adam(
        self, steps: int, gradient: Tensor, weights: Tensor, mean: Tensor, square: Tensor
    ) -> None:
        first, second = _BETAS
        mean.lerp_(gradient, 1 - first)
        square.lerp_(gradient.square(), 1 - second)
        scale = (square / (1 - second**steps)).sqrt_().add_(_EPSILON)
        weights.addcdiv_(mean, scale, value=-self.settings.learning_rate / (1 - first**steps))
