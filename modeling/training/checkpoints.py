"""The state of a run between two epochs, in one file that is replaced atomically."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import load_file, save
from torch import Tensor

from modeling.arrays import fingerprint
from modeling.atomic import write_atomically
from modeling.corpus import Corpus
from modeling.training.events import Event, TrainingError
from modeling.training.loop import Trainer
from modeling.training.process import CHECKPOINT_FILE

FORMAT_VERSION = 1


@dataclass
class History:
    """The finished epochs' events, and the best weights among them."""

    epochs: list[Event] = field(default_factory=list)
    best_epoch: int = 0
    best_weights: dict[str, Tensor] = field(default_factory=dict)


class Checkpoint:
    def __init__(self, folder: Path, trainer: Trainer, corpus: Corpus) -> None:
        self.path = folder / CHECKPOINT_FILE
        self.trainer = trainer
        self.identity = json.dumps([FORMAT_VERSION, _fingerprint(corpus), trainer.config.record()])

    def save(self, history: History) -> None:
        groups = {
            "weights": self.trainer.extractor.state_dict(),
            "optimizer": self.trainer.optimizer.state,
            "best": history.best_weights,
        }
        tensors = {
            f"{group}/{name}": tensor
            for group, members in groups.items()
            for name, tensor in members.items()
        }
        metadata = {
            "identity": self.identity,
            "epochs": json.dumps(history.epochs),
            "best_epoch": str(history.best_epoch),
        }
        write_atomically(self.path, save(tensors, metadata))

    def restore(self) -> History:
        """Put the trainer back where it was saved. With no file, the history is empty."""
        if not self.path.exists():
            return History()
        with safe_open(self.path, framework="pt") as file:
            metadata = file.metadata()
        if metadata["identity"] != self.identity:
            raise TrainingError(
                "The checkpoint comes from another corpus, other settings or another version. "
                "Start a new run."
            )
        groups: dict[str, dict[str, Tensor]] = {"weights": {}, "optimizer": {}, "best": {}}
        for key, tensor in load_file(self.path).items():
            group, name = key.split("/")
            groups[group][name] = tensor
        self.trainer.extractor.load_state_dict(groups["weights"])
        self.trainer.optimizer.load(groups["optimizer"])
        return History(json.loads(metadata["epochs"]), int(metadata["best_epoch"]), groups["best"])


def _fingerprint(corpus: Corpus) -> str:
    return fingerprint(
        array
        for split in (corpus.train, corpus.dev, corpus.unlabeled)
        for array in (
            split.tokens,
            split.token_spans,
            split.bag_offsets,
            split.labels,
            split.linked,
        )
    )
