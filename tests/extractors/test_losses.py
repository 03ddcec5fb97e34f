"""Each loss on a case small enough to work out on paper."""

from itertools import count
from math import exp, log
from types import SimpleNamespace

import pytest
import torch
from torch import tensor

from modeling.config import RunConfig
from modeling.encoders.base import SentenceEncoder
from modeling.encoders.segments import Segments
from modeling.methods.att import Attention
from modeling.methods.ave import Average
from modeling.methods.base import Batch
from modeling.methods.gan import SemiDistantGAN
from modeling.methods.pu import PositiveUnlabeled, hardest_rivals
from modeling.methods.selector import Experience, Selection, Selector
from modeling.predictions import Decision

KINDS = {"ave": Average, "att": Attention, "pu": PositiveUnlabeled, "gan": SemiDistantGAN}


class GivenVectors(SentenceEncoder):
    size = 3

    def forward(self, sentences):
        return sentences

    def together(self, *runs):
        return runs


def extractor(method, **overrides):
    """Three relations, and classifiers whose logits are the bag's vector (or twice it)."""
    settings = RunConfig.build(method, "cnn", 0, overrides).method_settings
    model = KINDS[method](settings, GivenVectors(), 3).eval()
    assign(model.classifier.weight, torch.eye(3))
    assign(model.classifier.bias, [0, 0, 0])
    if method == "pu":
        assign(model.unlabeled_classifier.weight, 2 * torch.eye(3))
        assign(model.unlabeled_classifier.bias, [0, 0, 0])
    return model


def assign(parameter, values):
    parameter.data.copy_(torch.as_tensor(values))


def softmax(logits, index):
    return exp(logits[index]) / sum(map(exp, logits))


def sigmoid(value):
    return 1 / (1 + exp(-value))


def one_bag(vectors, label, known=()):
    mask = tensor([[relation in (label, *known) for relation in range(3)]])
    return Batch(vectors, Segments.of(tensor([len(vectors)])), tensor([label]), mask)


class TestHe:
    vectors = tensor([[0.0, 2, 0], [0, 0, 2], [1, 0, 0]])
    # NA selects the third sentence, relation 1 the first two, and relation 2 the second.
    positive = tensor([[0, 1, 0], [0, 1, 1], [1, 0, 0]]).bool()

    def losses(self, label, rival, positive=positive, known=()):
        batch = one_bag(self.vectors, label, known)
        return extractor("pu").losses(self.vectors, batch, positive, tensor([rival]))

    def test_equations_11_13_15_and_16(self):
        # Relation 1: o+ = (0, 1, 1), ou = (2, 0, 0), so o = 0.7 o+ + 0.3 ou = (0.6, 0.7, 0.7).
        # Relation 2: o+ = (0, 0, 2), ou = (1, 2, 0), so o = (0.3, 0.6, 1.4).
        positive = -log(softmax([0, 1, 1], 1))
        unlabeled = -log(1 - softmax([2, 0, 0], 1))
        bag = -log(softmax([0.6, 0.7, 0.7], 1)) - log(1 - softmax([0.3, 0.6, 1.4], 2))

        found = [loss.item() for loss in self.losses(label=1, rival=2)]

        assert found == pytest.approx([positive, unlabeled, bag, positive + unlabeled + 0.1 * bag])

    def test_na_is_a_query_in_equation_11_but_stays_out_of_13(self):
        losses = self.losses(label=0, rival=2)

        assert losses.positive.item() == pytest.approx(-log(softmax([1, 0, 0], 0)))
        assert losses.unlabeled == 0

    def test_a_bag_with_nothing_unlabeled_stays_out_of_equation_13(self):
        assert self.losses(label=1, rival=2, positive=torch.ones(3, 3).bool()).unlabeled == 0

    def test_the_rival_is_never_one_of_the_pairs_labels(self):
        known = tensor([[False, True, True, False]])

        assert hardest_rivals(tensor([[-3.0, -0.1, -0.2, -2]]), known).tolist() == [3]

    def selecting(self, model, fallback_relation=2):
        """Makes the selector choose `positive`, by a fallback for one relation."""
        fallback = self.positive & (torch.arange(3) == fallback_relation)
        selection = Selection(self.positive & ~fallback, fallback, fallback)
        model.selector.select = lambda *arguments: selection
        return model

    def test_equation_14_scores_each_relation_on_its_own_selection(self):
        scores = self.selecting(extractor("pu")).score(self.vectors, Segments.of(tensor([3])))

        # For NA, o+ = (1, 0, 0) and ou = (0, 2, 2). The others are as above.
        logits = [[0.7, 0.6, 0.6], [0.6, 0.7, 0.7], [0.3, 0.6, 1.4]]
        expected = [log(softmax(own, relation)) for relation, own in enumerate(logits)]
        assert scores.log_probabilities[0].tolist() == pytest.approx(expected)
        assert scores.decisions[1].tolist() == list(Decision)

    def test_a_step_trains_against_the_best_relation_that_is_not_the_label(self):
        recorded = {}
        step = SimpleNamespace(progress=1.0, descend=lambda loss: None, record=recorded.update)

        # Relation 2 scores best, and NA comes second.
        self.selecting(extractor("pu")).learn(one_bag(self.vectors, label=2), step)

        expected = -log(softmax([0.3, 0.6, 1.4], 2)) - log(1 - softmax([0.7, 0.6, 0.6], 0))
        assert recorded["bag_loss"].item() == pytest.approx(expected)

    def rewards(self, chosen, best, **settings):
        """Of leaving and of selecting each sentence, for relation 1."""
        masks = (tensor(mask).bool()[:, None].expand(3, 3) for mask in (chosen, best, [0, 0, 0]))
        model = extractor("pu", **settings)
        bags = Segments.of(tensor([3]))
        return model.rewards(self.vectors, bags, Selection(*masks), tensor([[1]]))[:, 0]

    def test_equations_3_and_8_give_every_step_the_episodes_reward(self):
        rewards = self.rewards(chosen=[1, 1, 0], best=[1, 0, 0], sentence_reward=0)

        earned = softmax([0, 1, 1], 1)
        expected = [
            [softmax([0, 0, 2], 1), earned],
            [softmax([0, 2, 0], 1), earned],
            [earned, softmax([1 / 3, 2 / 3, 2 / 3], 1)],
        ]
        torch.testing.assert_close(rewards, tensor(expected))

    def test_an_episode_that_selects_nothing_is_rewarded_for_its_fallback(self):
        rewards = self.rewards(chosen=[0, 0, 0], best=[0, 0, 1])

        assert rewards[:, 0].tolist() == pytest.approx([softmax([1, 0, 0], 1)] * 3)

    def test_each_selected_sentence_earns_its_probability_less_the_cost(self):
        plain, extended = (
            self.rewards([1, 1, 0], [1, 0, 0], sentence_reward=weight, sentence_cost=0.25)
            for weight in (0, 2)
        )

        a, b, c = (2 * (softmax(vector, 1) - 0.25) for vector in self.vectors.tolist())
        expected = [[b, a + b], [a, a + b], [a + b, a + b + c]]
        torch.testing.assert_close(extended - plain, tensor(expected))

    @pytest.mark.parametrize(
        ("counterfactual", "errors"),
        [
            (False, [0.9 - 0.6, 0.5 - 0.7]),
            (True, [(0.9 - 0.95) - (0.6 - 0.2), (0 - 0.5) - (0.3 - 0.7)]),
        ],
    )
    def test_equation_6(self, counterfactual, errors):
        selector = Selector(size=1, relations=2, relation_size=1, hidden_size=1)
        assign(selector.relation_vectors, [[0], [1]])
        assign(selector.from_sentence.weight, 1)
        assign(selector.from_sentence.bias, 0)
        assign(selector.from_relation.weight, 2)
        assign(selector.from_selected.weight, 3)
        assign(selector.values.weight, [[0.1], [0.2]])
        assign(selector.values.bias, [0.5, 0])
        # Hidden = relu(x + 2 r + 3 mean) is 4.5, then 0. So Q is (0.95, 0.9), then (0.5, 0).
        experience = Experience(
            sentence=tensor([[1.0], [-2]]),
            relation=tensor([1, 0]),
            selected_mean=tensor([[0.5], [0]]),
            action=tensor([1, 0]),
            rewards=tensor([[0.2, 0.6], [0.7, 0.3]]),
        )

        loss = selector.loss(experience, counterfactual=counterfactual)

        assert loss.item() == pytest.approx((errors[0] ** 2 + errors[1] ** 2) / 2)


class TestLi:
    labeled = tensor([[1.0, 0, 0], [0, 2, 0]])  # W_d h = 1 and -2
    unlabeled = tensor([[0.0, 0, 1]])  # h + W_g = (0.5, 0, 2), and W_d of that is 1.5

    @pytest.fixture
    def gan(self):
        model = extractor("gan")
        assign(model.discriminator, [1, -1, 0.5])
        assign(model.generator, [0.5, 0, 1])
        return model

    def players(self, gan, loss):
        gan.zero_grad()
        loss.backward()
        return {name.split(".")[0] for name, p in gan.named_parameters() if p.grad is not None}

    def test_equation_4(self, gan):
        loss = gan.discriminator_loss(self.labeled, self.unlabeled)

        objective = (log(sigmoid(1)) + log(sigmoid(-2))) / 2 + log(1 - sigmoid(1.5))
        assert loss.item() == pytest.approx(-objective)
        assert self.players(gan, loss) == {"discriminator"}

    def test_equation_7(self, gan):
        loss = gan.generator_loss(self.unlabeled)

        assert loss.item() == pytest.approx(log(1 - sigmoid(1.5)))
        assert self.players(gan, loss) == {"generator"}

    @pytest.mark.parametrize("weight", [1, 0.25])
    def test_equation_8(self, gan, weight):
        labeled = Batch(self.labeled, Segments.of(tensor([1, 1])), tensor([0, 2]), None)

        loss = gan.encoder_loss(labeled, one_bag(self.unlabeled, label=2), weight)

        supervised = -(log(softmax([1, 0, 0], 0)) + log(softmax([0, 2, 0], 2))) / 2
        assert loss.item() == pytest.approx(supervised - weight * log(softmax([0.5, 0, 2], 2)))
        assert self.players(gan, loss) == {"classifier", "diagonal"}

    def test_algorithm_1_takes_two_one_and_two_steps(self, gan):
        turns = []
        step = SimpleNamespace(
            progress=1.0,
            unlabeled_ratio=1.0,
            descend=lambda loss: turns.append(min(self.players(gan, loss))),
            record=lambda **measures: None,
            draw_labeled=lambda: one_bag(self.labeled, label=1),
            draw_unlabeled=lambda: one_bag(self.unlabeled, label=0),
        )

        for number in range(4):
            step.number = number
            gan.learn(step.draw_labeled(), step)

        assert turns == 2 * (2 * ["discriminator"] + ["generator"] + 2 * ["classifier"])

    @pytest.mark.parametrize(("judging", "generating"), [(2, 1), (1, 3)])
    def test_no_player_sees_an_unlabeled_batch_twice(self, monkeypatch, judging, generating):
        gan = extractor("gan", discriminator_steps=judging, generator_steps=generating)
        drawn = (one_bag(self.unlabeled * number, label=0) for number in count(1))
        seen = {"_train_discriminator": [], "_train_generator": []}
        for turn, batches in seen.items():
            monkeypatch.setattr(gan, turn, lambda bags, _, to=batches: to.append(bags.sum().item()))
        step = SimpleNamespace(
            number=0,
            progress=1.0,
            unlabeled_ratio=1.0,
            descend=lambda loss: None,
            record=lambda **measures: None,
            draw_unlabeled=lambda: next(drawn),
        )

        for _ in range(2):
            gan.learn(one_bag(self.labeled, label=1), step)

        assert [len(set(batches)) for batches in seen.values()] == [2 * judging, 2 * generating]

    def test_the_encoder_learns_unlabeled_bags_under_their_guesses(self, gan):
        descended = []
        step = SimpleNamespace(
            number=1,
            progress=1.0,
            unlabeled_ratio=0.25,
            descend=descended.append,
            record=lambda **measures: None,
            draw_unlabeled=lambda: one_bag(self.unlabeled, label=0),
        )

        gan.learn(one_bag(self.labeled[:1], label=0), step)

        expected = -log(softmax([1, 0, 0], 0)) - 0.25 * log(softmax([0.5, 0, 2], 2))
        assert [loss.item() for loss in descended] == pytest.approx([expected])

    def test_guesses_are_made_without_dropout(self, gan):
        modes = []
        gan.train().encoder.register_forward_hook(
            lambda encoder, *_: modes.append(encoder.training)
        )

        gan.guess(one_bag(self.unlabeled, label=0))

        assert (modes, gan.encoder.training) == ([False], True)

    def test_an_unlabeled_bag_is_pooled_for_its_best_class_without_the_generator(self, gan):
        pooled, guesses = gan.guess(one_bag(tensor([[0.0, 2, 0], [1, 0, 0]]), label=0))

        weight = softmax([2, 0], 0)
        assert guesses.tolist() == [1]
        assert pooled[0].tolist() == pytest.approx([1 - weight, 2 * weight, 0])


def test_attention_pools_once_for_each_relation():
    model = extractor("att")
    assign(model.diagonal, [1, 0.5, 1])

    scores = model.score(tensor([[0.0, 2, 0], [1, 0, 0]]), Segments.of(tensor([2])))

    first_sentence_weights = [softmax([0, 1], 0), softmax([1, 0], 0), 0.5]
    expected = [log(softmax([1 - w, 2 * w, 0], r)) for r, w in enumerate(first_sentence_weights)]
    assert scores.log_probabilities[0].tolist() == pytest.approx(expected)


@pytest.mark.parametrize("spread", [0.1, 5, 30])
def test_attention_scores_lone_sentences_as_it_does_beside_larger_bags(spread):
    model = extractor("att")
    vectors = spread * torch.randn(22, 3, generator=torch.Generator().manual_seed(0))

    alone = model.score(vectors[:20], Segments.of([1] * 20)).log_probabilities
    beside = model.score(vectors, Segments.of([1] * 20 + [2])).log_probabilities

    torch.testing.assert_close(alone, beside[:20], rtol=1e-4, atol=1e-30)


@pytest.mark.parametrize("method", KINDS)
def test_near_certain_scores_do_not_tie(method):
    vectors = tensor([[0.0, 40, 0], [0, 41, 0]])

    scores = extractor(method).score(vectors, Segments.of(tensor([1, 1]))).log_probabilities

    assert scores[0, 1] < scores[1, 1] < 0
