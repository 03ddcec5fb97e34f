"""The passage method, with a tiny transformer."""

import copy
import random

import numpy as np
import pytest
import torch

from modeling import library
from modeling.encoders.segments import Segments
from modeling.new_sentences import gather_bags
from modeling.predictions import Decision
from modeling.training.batches import Bags, Batcher
from modeling.training.model import Model
from modeling.training.sentences import TokenStore
from tests.extractors.corpora import CUES, FILLER, make_corpus, row, run, small_config
from tests.extractors.test_transformer import CPU, FROM_SCRATCH


@pytest.fixture(scope="module")
def trained(planted, tmp_path_factory):
    folder = tmp_path_factory.mktemp("passage")
    predictions, _ = run(
        planted, small_config("passage", passage_tokens=48, **FROM_SCRATCH), folder
    )
    return Model.open(folder), predictions


def test_a_bag_is_attention_over_all_of_its_tokens(trained, planted):
    extractor = trained[0].extractor
    split = trained[0].in_own_words(planted.test, [])
    sentences, bag = TokenStore(split, 64, CPU).pack(np.arange(7)), Segments.of([7])
    counts = extractor.passages(sentences, bag)

    found = extractor.score(extractor.read(sentences, bag, 2000), bag).log_probabilities[0]

    states = extractor.encoder.states(sentences, counts)
    mentions = sentences.tokens.spread(extractor.encoder.mentions(states, sentences))
    logits = extractor.token_classifier(states) + extractor.classifier(mentions)
    expected = (extractor.queries(states).softmax(dim=0) * logits).sum(dim=0).sigmoid()
    assert 1 < len(counts) < 7
    torch.testing.assert_close(found.exp(), expected)


def test_the_one_telling_sentence_of_a_large_bag_is_found_wherever_it_stands(trained):
    predictor, places = library.Predictor(trained[0]), set()
    idle = [(f"{a} head1 {b} w2 tail1", "head1", "tail1") for a in FILLER[:6] for b in FILLER[:9]]
    [without] = predictor.predict(idle, top=1)

    for word in FILLER[:6]:
        telling = f"{word} head1 born w2 tail1"
        facts = predictor.predict([*idle, (telling, "head1", "tail1")], top=1)
        places.add(list(facts.corpus.test.texts).index(telling))

        assert facts[0]["relation"] == "born_in"
        assert facts[0]["score"] > 2 * without["score"]
        assert [(e["text"], e["decision"]) for e in facts[0]["evidence"]] == [(telling, "selected")]
    assert max(places) > 30


def test_it_selects_the_sentences_that_state_the_fact_or_none(trained, planted):
    test, decisions = planted.test, trained[1].decisions
    sentences, labels = test.labels[test.labels[:, 1] > 0].T
    right = np.array([bool({*test.texts[s].split()} & {*CUES.values()}) for s in sentences])

    kept = decisions[sentences, labels] == Decision.SELECTED

    assert kept[right].mean() > 0.9
    assert kept[~right].mean() < 0.1
    assert Decision.FALLBACK not in decisions


def test_evidence_is_the_bags_odds_raised_by_the_wording(trained):
    extractor = copy.deepcopy(trained[0].extractor)
    extractor.usual_logits = torch.tensor([1 / 4]).log()
    odds = [[1, 2, 1 / 4], [1, 2, 1], [1, 1e6, 1 / 400]]  # Pull, logit and wording of each.

    weights = extractor.weigh(torch.tensor(odds).log()[:, :, None], Segments.of([2, 1]))

    found = (weights / (1 - weights)).flatten().tolist()
    assert found == pytest.approx([2, 8, np.exp(3) / 100], rel=1e-4)


def test_wording_depends_on_neither_names_nor_company(trained):
    model = trained[0]

    def wordings(head, tail, *words):
        bag = [(f"w1 {head} {word} w2 {tail}", head, tail) for word in words]
        split = model.in_own_words(gather_bags(bag).corpus.test, [])
        sentences = TokenStore(split, 48, CPU).pack(np.arange(len(bag)))
        read = model.extractor.read(sentences, Segments.of([len(bag)]), 2000)
        return read[list(split.texts).index(bag[0][0])]

    alone, in_company = wordings("a", "b", "born"), wordings("c", "d", "born", "w3", "w4")

    torch.testing.assert_close(alone[2], in_company[2])
    assert not torch.allclose(alone[1], in_company[1])


def test_a_fact_with_no_selected_sentence_shows_its_best_as_the_fallback(trained, tmp_path):
    bag = [(f"w1 head1 {word} w2 tail1", "head1", "tail1") for word in ("w3", "w4")]

    facts = library.Predictor(trained[0]).predict(bag, min_score=0)
    library.write_facts(facts, tmp_path / "facts.csv")

    assert [[each["decision"] for each in fact["evidence"]] for fact in facts] == [["fallback"]] * 3


def test_a_pair_is_one_bag_with_all_its_labels_and_sentences(tmp_path):
    rng = random.Random(0)
    rows = [row(0, "born_in", rng), row(0, "founded", rng), row(0, "NA", rng), row(1, "NA", rng)]
    corpus = make_corpus(tmp_path, train=rows)
    bags = Bags.labeled(corpus.train, np.ones(2, dtype=bool)).whole_pairs()
    batcher = Batcher(bags, corpus.trained_relations, small_config("passage"), CPU)

    [batch] = batcher.batches([np.arange(2)], np.random.default_rng(0))

    names = [{corpus.relations[r] for r in np.flatnonzero(known)} for known in batch.known.numpy()]
    assert names == [{"born_in", "founded"}, {"NA"}]
    assert batch.bags.host_sizes.tolist() == [3, 1]
