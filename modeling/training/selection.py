"""What a trained selector makes of its own training data, for use where torch is not loaded."""

from pathlib import Path
from typing import cast

import numpy as np

from modeling.arrays import Array, members_of
from modeling.corpus import Corpus
from modeling.predictions import TrainingDecisions
from modeling.training.devices import choose_device, explaining_lack_of_memory
from modeling.training.model import Model
from modeling.training.prediction import predict


@explaining_lack_of_memory()
def select_training_sentences(corpus: Corpus, folder: Path, device: str) -> TrainingDecisions:
    """With the model saved in `folder`. NA pairs, which are most, have no label to clean."""
    model, train = Model.open(folder), corpus.train
    pairs = np.flatnonzero(train.positive)
    split = model.in_own_words(train.take(pairs), corpus.words)
    decisions = predict(model.extractor.to(choose_device(device)), split, model.config).decisions
    return TrainingDecisions(members_of(train.bag_offsets, pairs), cast(Array, decisions))
