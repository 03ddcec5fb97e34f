"""What a trained model makes of its own training data, for use where torch is not loaded."""

from pathlib import Path

import numpy as np

from modeling.arrays import members_of
from modeling.corpus import Corpus
from modeling.predictions import TrainingDecisions, TrainingScores
from modeling.training.data import development_split
from modeling.training.devices import choose_device, explaining_lack_of_memory
from modeling.training.events import Reporter
from modeling.training.model import Model
from modeling.training.prediction import predict


@explaining_lack_of_memory()
def review_training_split(
    corpus: Corpus, folder: Path, device: str, trained_on: Corpus | None = None
) -> tuple[TrainingScores, TrainingDecisions | None]:
    """In one pass, with the model saved in `folder`. Only a selector has decisions.

    `trained_on` is the corpus as verdicts corrected it, if any did.
    """
    model, train = Model.open(folder), corpus.train
    split = model.in_own_words(train, corpus.words)
    predictions = predict(model.extractor.to(choose_device(device)), split, model.config)
    fold = model.config.method_settings.fold
    dev, _ = development_split(trained_on or corpus, fold, Reporter(lambda event: None))
    development = np.isin(train.pair_hashes, dev.pair_hashes if dev else [])
    scores = TrainingScores.of(predictions.scores, development)
    if predictions.decisions is None:
        return scores, None
    # NA pairs, which are most, have no label to clean.
    sentences = members_of(train.bag_offsets, np.flatnonzero(train.positive))
    return scores, TrainingDecisions(sentences, predictions.decisions[sentences])
