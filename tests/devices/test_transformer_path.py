"""The transformer's code on a GPU, with a stand-in as in `test_gpu_path`."""

import numpy as np
import pytest
import torch

from benchmarks.shaped import shaped_corpus
from modeling.config import RunConfig
from modeling.encoders.backbone import Backbone
from modeling.methods.creation import create_extractor
from modeling.training.prediction import predict
from tests.devices.test_gpu_path import CUDA, move, run_epoch  # noqa: F401
from tests.devices.tiny import tiny_model

pytest.importorskip("transformers")


@pytest.fixture(scope="module")
def corpus():
    """Its words are numbers, which the tiny model's embeddings must cover."""
    return shaped_corpus(0.001)


def untrained(corpus, method):
    model = tiny_model(vocab_size=len(corpus.words))
    config = RunConfig.build(method, "transformer", 1, {"model": model, "min_epoch_batches": 1})
    torch.manual_seed(0)
    return create_extractor(config, len(corpus.relations), Backbone.fetch(model)), config


@pytest.mark.parametrize("method", ["passage", "att"])
def test_scores_equal_the_cpus(corpus, move, method):  # noqa: F811
    extractor, config = untrained(corpus, method)
    expected = predict(extractor, corpus.test, config)

    found = predict(move(extractor), corpus.test, config)

    np.testing.assert_allclose(found.scores, expected.scores, atol=1e-4)


@pytest.mark.parametrize("device", ["cpu", CUDA])
def test_only_training_on_a_gpu_is_in_mixed_precision(corpus, device):
    extractor, config = untrained(corpus, "passage")
    used = set()
    layer = extractor.encoder.network.encoder.layer[0].intermediate.dense
    layer.register_forward_hook(lambda *call: used.add((extractor.training, call[2].dtype)))

    run_epoch(extractor.to(device), corpus, config)
    predict(extractor, corpus.test, config)

    mixed = device == "cuda" and torch.cuda.is_bf16_supported(False)
    assert used == {(True, torch.bfloat16 if mixed else torch.float32), (False, torch.float32)}
