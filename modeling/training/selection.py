"""What a trained selector makes of its own training data, for use where torch is not loaded."""

from pathlib import Path
from typing import cast

import numpy as np

from modeling.arrays import Array, members_of
from modeling.corpus import Split
from modeling.predictions import TrainingDecisions
from modeling.training.devices import choose_device, explaining_lack_of_memory
from modeling.training.model import Model
from modeling.training.prediction import predict


@explaining_lack_of_memory()
def select_training_sentences(train: Split, folder: Path, device: str) -> TrainingDecisions:
    """With the model saved in `folder`. NA pairs, which are most, have no label to clean."""
    model, pairs = Model.open(folder), np.flatnonzero(train.positive)
    extractor = model.extractor.to(choose_device(device))
    decisions = predict(extractor, train.take(pairs), model.config).decisions
    return TrainingDecisions(members_of(train.bag_offsets, pairs), cast(Array, decisions))
