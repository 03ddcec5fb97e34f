import pytest
import torch

from tests.extractors.corpora import make_corpus, planted_rows


@pytest.fixture(autouse=True)
def _seeded_and_on_one_thread():
    """Tensors this small gain nothing from a second thread, and lose much on a busy machine."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    return make_corpus(tmp_path_factory.mktemp("planted"), train=planted_rows(range(300)))
