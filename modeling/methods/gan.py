"""GAN-driven semi-distant supervision (Li et al. 2019). Equation numbers are the paper's.

Three players take turns. The discriminator tells labelled bags from generated ones; the generator
shifts unlabeled bags towards the labelled; the encoder learns from both, the generated ones under
its own best guess. Nothing here knows of entities: a document is a bag of one sentence.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from modeling.config.settings import GANSettings
from modeling.corpus import NA
from modeling.encoders.base import SentenceEncoder
from modeling.methods.att import Attention
from modeling.methods.base import Batch, Step


class SemiDistantGAN(Attention):
    settings: GANSettings

    def __init__(self, settings: GANSettings, encoder: SentenceEncoder, relations: int) -> None:
        super().__init__(settings, encoder, relations)
        self.discriminator = nn.Parameter(torch.zeros(encoder.size))  # W_d of Eq. 5
        self.generator = nn.Parameter(torch.zeros(encoder.size))  # W_g of Eq. 6

    def learn(self, batch: Batch, step: Step) -> None:
        """Algorithm 1. Each batch is one encoder step; a round's first lets the others move."""
        settings = self.settings
        if settings.warming_up(step.progress) or not step.unlabeled_ratio:
            super().learn(batch, step)
            return
        unlabeled = step.draw_unlabeled()
        pooled, guesses = self.guess(unlabeled)
        if step.number % settings.encoder_steps == 0:
            self._train_adversaries(pooled, step)
        self._train_encoder(batch, replace(unlabeled, labels=guesses), step)

    def guess(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Unlabeled bags' vectors [bags, size], pooled for their likeliest classes [bags]."""
        with self._observing():
            vectors = self.encoder(batch.sentences)
            guesses = self.score(vectors, batch.bags).log_probabilities.argmax(dim=1)
            return self.pool(vectors, batch.bags, guesses), guesses

    def discriminator_loss(self, labeled: Tensor, unlabeled: Tensor) -> Tensor:
        """Eq. 4, negated so that it can be descended."""
        real = labeled @ self.discriminator
        generated = (unlabeled + self.generator.detach()) @ self.discriminator
        return -F.logsigmoid(real).mean() - F.logsigmoid(-generated).mean()

    def generator_loss(self, unlabeled: Tensor) -> Tensor:
        """Eq. 7."""
        return F.logsigmoid(-(unlabeled + self.generator) @ self.discriminator.detach()).mean()

    def encoder_loss(self, labeled: Batch, guessed: Batch, unlabeled_weight: float) -> Tensor:
        """Eq. 8, without its constant factor of one over the number of classes."""
        of_labeled, of_guessed = self.encoder.together(labeled.sentences, guessed.sentences)
        real = self.pool(of_labeled, labeled.bags, labeled.labels)
        generated = self.pool(of_guessed, guessed.bags, guessed.labels) + self.generator.detach()
        supervised = self.cross_entropy(real, labeled.labels)
        return supervised + unlabeled_weight * self.cross_entropy(generated, guessed.labels)

    def _train_adversaries(self, first: Tensor, step: Step) -> None:
        """The encoder stands still meanwhile, so the players share the unlabeled bags' vectors."""
        settings = self.settings
        further = max(settings.discriminator_steps, settings.generator_steps) - 1
        batches = [first, *(self.guess(step.draw_unlabeled())[0] for _ in range(further))]
        for unlabeled in batches[: settings.discriminator_steps]:
            self._train_discriminator(unlabeled, step)
        for unlabeled in batches[: settings.generator_steps]:
            self._train_generator(unlabeled, step)

    def _train_discriminator(self, unlabeled: Tensor, step: Step) -> None:
        with self._observing():
            labeled = self.represent(step.draw_labeled())
            accepted = (labeled @ self.discriminator > 0).float().mean()
            caught = ((unlabeled + self.generator) @ self.discriminator <= 0).float().mean()
        step.descend(self.discriminator_loss(labeled, unlabeled))
        step.record(discriminator_accuracy=(accepted + caught) / 2)

    def _train_generator(self, unlabeled: Tensor, step: Step) -> None:
        # Eq. 7 has no minimum: unchecked, the generator would grow for ever.
        decay = self.settings.generator_decay * self.generator.square().sum()
        step.descend(self.generator_loss(unlabeled) + decay)
        step.record(generator_norm=self.generator.norm())

    def _train_encoder(self, batch: Batch, guessed: Batch, step: Step) -> None:
        # At full weight, a few unlabeled bags and their wrong guesses would be half of every step.
        weight = min(step.unlabeled_ratio, 1.0) if self.settings.weigh_by_count else 1.0
        loss = self.encoder_loss(batch, guessed, weight)
        step.descend(loss)
        step.record(loss=loss, guessed_positive=(guessed.labels != NA).float().mean())

    @contextmanager
    def _observing(self) -> Iterator[None]:
        """No gradient and no dropout."""
        training = self.encoder.training
        self.encoder.eval()
        with torch.no_grad():
            yield
        self.encoder.train(training)
