from dataclasses import replace

import pytest

from modeling.corpus.importing import ImportedCorpus, with_word_vectors
from modeling.predictions import Decision
from modeling.training.selection import review_training_split
from tests.extractors.corpora import make_corpus, planted_rows, run, small_config


def test_a_selector_decides_as_it_did_in_its_run_also_with_pretrained_vectors(tmp_path):
    test = planted_rows(range(1000, 1150), relations=["born_in", "founded"])
    corpus = make_corpus(tmp_path, train=planted_rows(range(200)), test=test)
    vectors = (f"head{n} {n % 3} 1 {n % 5} 0 {n % 2} 0 0 {n % 7}\n" for n in range(1000, 1150))
    (tmp_path / "vectors").write_text("".join(vectors))
    corpus = with_word_vectors(ImportedCorpus(corpus, {}), tmp_path / "vectors").corpus

    config = small_config("pu", epochs=4, min_epoch_batches=30)
    predictions, _ = run(corpus, config, tmp_path / "model")
    scores, stored = review_training_split(
        replace(corpus, train=corpus.test), tmp_path / "model", "cpu"
    )
    assert scores.log_probabilities == pytest.approx(predictions.scores, rel=2e-3, abs=1e-6)
    assert scores.development.tolist() == (corpus.test.pair_hashes % 10 == 0).tolist()
    assert Decision.UNLABELED in stored.decisions
    assert stored.decisions.tolist() == predictions.decisions.tolist()
