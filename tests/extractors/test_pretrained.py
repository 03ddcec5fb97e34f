import numpy as np

from modeling.corpus.importing import ImportedCorpus, with_word_vectors
from modeling.training.model import Model
from tests.extractors.corpora import make_corpus, notes, planted_rows, run, small_config


def test_a_word_that_training_never_saw_keeps_its_pretrained_vector(tmp_path):
    test = [
        each | {"text": each["text"].replace("born", "raised")} for each in planted_rows([1, 5])
    ]
    corpus = make_corpus(tmp_path, train=planted_rows(range(100, 220)), test=test)
    (tmp_path / "vectors").write_text("born 1 0 0\nraised 1 0 0\nworks -2 0 0\nunused 0 1 0\n")
    corpus = with_word_vectors(ImportedCorpus(corpus, {}), tmp_path / "vectors").corpus

    _, events = run(corpus, small_config("att"), tmp_path / "model")
    model = Model.open(tmp_path / "model")
    table = model.extractor.state_dict()["encoder.embedding.words"].numpy()
    assert table[model.words.index("raised")].tolist() == [3, 0, 0]
    assert np.allclose(table[model.words.index("born")], [3, 0, 0], atol=0.05)
    assert not {"unused", "head1"}.intersection(model.words)
    assert "3 of the model's" in notes(events)
