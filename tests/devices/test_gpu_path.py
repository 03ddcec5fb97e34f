"""The code that a GPU runs. With torch and NumPy alone:

    pytest --confcutdir=tests/devices tests/devices

Each test also has a stand-in for machines without a GPU.
"""

import copy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from benchmarks.shaped import shaped_corpus
from modeling.config import RunConfig
from modeling.config.registry import WITHOUT_EXTRAS
from modeling.methods.creation import create_extractor
from modeling.metrics import split_auc
from modeling.predictions import Decision
from modeling.training import loop
from modeling.training.data import divide
from modeling.training.devices import explaining_lack_of_memory
from modeling.training.events import Reporter, TrainingError
from modeling.training.prediction import predict

CUDA = pytest.param(
    "cuda",
    marks=[
        pytest.mark.gpu,
        pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device"),
    ],
)
SMALL = {"epochs": 1, "filters": 16, "word_size": 8, "min_epoch_batches": 1, "max_tokens": 40}
every_method = pytest.mark.parametrize("method", WITHOUT_EXTRAS)


@pytest.fixture(scope="module")
def corpus():
    return shaped_corpus(0.001)


@pytest.fixture(autouse=True)
def _on_one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(params=["cpu", CUDA])
def move(request, monkeypatch):
    """Moves an extractor to the GPU, or to a CPU that takes the GPU's branches from then on."""

    def move(extractor):
        monkeypatch.setattr(torch.Tensor, "is_cpu", False)
        return extractor.to(request.param)

    return move


def untrained(corpus, method, **overrides):
    offered = RunConfig.build(method, None, 1, {}).values()
    settings = {name: value for name, value in (SMALL | overrides).items() if name in offered}
    config = RunConfig.build(method, None, 1, settings)
    torch.manual_seed(0)
    return create_extractor(config, len(corpus.relations), torch.randn(2000, 8)), config


def trainer_of(extractor, corpus, config):
    return loop.Trainer(extractor, divide(corpus, config, Reporter(lambda event: None)), config)


def run_epoch(extractor, corpus, config):
    return trainer_of(extractor, corpus, config).run_epoch(1, lambda share: None)


@pytest.mark.parametrize("method", ["att", "ave", "gan"])  # `pu` draws on the device.
def test_training_follows_the_cpus(corpus, move, method):
    on_cpu, config = untrained(corpus, method, dropout=0, word_dropout=0)
    start = copy.deepcopy(on_cpu)
    expected = run_epoch(on_cpu, corpus, config)

    on_gpu = move(copy.deepcopy(start))
    found = run_epoch(on_gpu, corpus, config)

    assert found["loss"] == pytest.approx(expected["loss"], rel=0.01)
    tables = (each.encoder.embedding.words.detach().cpu() for each in (start, on_cpu, on_gpu))
    first, theirs, ours = tables
    assert (ours - theirs).norm() < 0.1 * (theirs - first).norm()


@every_method
def test_scores_equal_the_cpus(corpus, move, method):
    extractor, config = untrained(corpus, method)
    if method == "pu":  # As it starts, it selects everything.
        torch.nn.init.normal_(extractor.selector.values.weight)
    expected = predict(extractor, corpus.test, config)

    found = predict(move(extractor), corpus.test, config)

    # A selection that is too close to call may go either way.
    assert np.isclose(found.scores, expected.scores, atol=1e-4).mean() > 0.999
    if method == "pu":
        assert set(np.unique(expected.decisions)) == set(Decision)
        assert (found.decisions == expected.decisions).mean() > 0.999


@pytest.mark.parametrize("device", [CUDA])  # For a CPU, see `tests/extractors`.
@every_method
def test_training_learns_the_planted_signal(device, method):
    corpus = shaped_corpus(0.02)
    batches = 800 if method == "multir" else 200  # A perceptron is slow to see past wrong labels.
    quick = {"filters": 64, "learning_rate": 0.01, "min_epoch_batches": batches, "dropout": 0}
    extractor, config = untrained(corpus, method, **quick)

    run_epoch(extractor.to(device), corpus, config)

    scores = predict(extractor, corpus.test, config).scores
    assert split_auc(corpus.test, corpus.relations, scores) > 0.05  # Untrained, it has 0.001.


@pytest.mark.parametrize("device", ["meta", CUDA])  # A meta tensor has no values to wait for.
@every_method
def test_no_step_waits_for_the_device(corpus, monkeypatch, device, method):
    extractor, config = untrained(corpus, method, batch_size=100)
    trainer = trainer_of(extractor.to(device), corpus, config)
    monkeypatch.setattr(loop._Step, "check_finite", lambda step: None)
    monkeypatch.setattr(loop._Step, "averages", lambda step: step.totals)
    on_waiting = torch.cuda.set_sync_debug_mode if device == "cuda" else lambda mode: None

    on_waiting("error")
    try:
        totals = trainer.run_epoch(1, lambda share: None)
    finally:
        on_waiting("default")

    assert totals["loss"].device.type == device


@pytest.mark.parametrize("device", ["cpu", CUDA])
def test_a_full_device_is_explained(device):
    with pytest.raises(TrainingError, match="batch_tokens"), explaining_lack_of_memory():
        torch.empty(2**50, dtype=torch.uint8, device=device)


@pytest.mark.parametrize("device", ["cpu", CUDA])
def test_a_run_resumes_and_its_model_opens_on_the_cpu(corpus, tmp_path, device):
    pytest.importorskip("safetensors")
    from modeling.training.model import Model
    from modeling.training.run import train

    config = RunConfig.build("pu", "pcnn", 1, SMALL | {"epochs": 2})

    def interrupt(event):
        if event["event"] == "epoch":
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train(corpus, config, tmp_path, device=device, checkpoints=tmp_path, report=interrupt)
    found = train(corpus, config, tmp_path, device=device, checkpoints=tmp_path)

    model = Model.open(tmp_path)
    expected = predict(model.extractor, corpus.test, config)
    # A selection that is too close to call may go either way.
    assert np.isclose(found.scores, expected.scores, atol=0.01).mean() > 0.95


def test_the_benchmark_needs_only_torch_and_numpy():
    script = """
import sys, numpy.random, torch
before = {name.partition(".")[0] for name in sys.modules} | sys.stdlib_module_names
from benchmarks import device
device.REPEATS = 1
device.main()
print(*sorted({name.partition(".")[0] for name in sys.modules if name[0] != "_"} - before))
"""
    command = [sys.executable, "-c", script, "--scale=0.001", "--methods=att", "--device=cpu"]

    printed = subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True)

    *_, row, packages = printed.splitlines()
    assert row.startswith("| `att` |")
    assert packages == "benchmarks modeling"
