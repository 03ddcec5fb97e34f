"""Train, save, load and use an extractor from Python, without the site: docs/predicting.md."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from warnings import warn

import numpy as np

from modeling.atomic import replacing
from modeling.bundle import write_bundle
from modeling.config import RunConfig
from modeling.config.transformer import with_local_model
from modeling.corpus.importing import read_corpus
from modeling.errors import InputError
from modeling.fact_files import WRITERS
from modeling.facts import Cutoff, Facts
from modeling.metrics import evaluate
from modeling.new_sentences import NewBags, NewSentence, gather_bags, read_bags
from modeling.ranking import Ranking
from modeling.training import prediction, run
from modeling.training.devices import choose_device, explaining_lack_of_memory
from modeling.training.events import Report, Reporter
from modeling.training.model import Model
from modeling.training.sentences import cut_lengths

_OTHER_FILES = "dev", "unlabeled", "descriptions", "labels", "vectors"
_SCORE_LESS = "Score fewer sentences at a time, or use a device with more memory."


def _silently(event: object) -> None:
    pass


@dataclass(frozen=True, repr=False)
class Predictor:
    """A trained model. Sentences that share a head and a tail are scored together, as a bag."""

    model: Model
    held_out: dict[str, Any] = field(default_factory=dict)  # Only straight from `train`.
    summary: dict[str, Any] = field(default_factory=dict)  # Likewise: what its files held.

    @explaining_lack_of_memory(_SCORE_LESS)
    def predict(
        self,
        sentences: NewSentence | Iterable[NewSentence],
        *,
        top: int | None = None,
        min_score: float | None = None,
        report: Report = _silently,
    ) -> Facts:
        cutoff = Cutoff(top, min_score)
        return self._score(gather_bags(sentences), cutoff, report)

    @explaining_lack_of_memory(_SCORE_LESS)
    def predict_file(
        self,
        path: str | Path,
        *,
        columns: Mapping[str, str] | None = None,
        top: int | None = None,
        min_score: float | None = None,
        report: Report = _silently,
    ) -> Facts:
        cutoff = Cutoff(top, min_score)
        return self._score(read_bags(Path(path), columns), cutoff, report)

    def save(self, path: str | Path) -> None:
        """As a bundle, for `load`."""
        with TemporaryDirectory() as folder, replacing(Path(path)) as file:
            self.model.save(Path(folder))
            write_bundle(Path(folder), file)

    def _score(self, bags: NewBags, cutoff: Cutoff, report: Report) -> Facts:
        model, corpus = self.model, bags.corpus
        split = model.in_own_words(corpus.test, corpus.words)
        reporter = Reporter(report)
        reporter.expect(int(cut_lengths(split, model.config.encoder_settings.max_tokens).sum()))
        weights = np.empty((split.sentence_count, len(model.relations)), dtype=np.float32)
        predictions = prediction.predict(
            model.extractor, split, model.config, lambda n: reporter.advance("Scoring", n), weights
        )
        ranking = Ranking.from_scores(split, model.relations, predictions.scores)
        listed = cutoff.apply(ranking, predictions)
        return Facts(corpus, listed, predictions, weights, bags.skipped, bags.guesses)


@explaining_lack_of_memory("The model needs a device with more.")
def load(path: str | Path, device: str = "cpu") -> Predictor:
    """From a bundle, or from a folder with its two files."""
    model = Model.open(Path(path))
    model.extractor.to(choose_device(device))
    return Predictor(model)


def train(
    method: str,
    *,
    train: str | Path,
    test: str | Path,
    encoder: str | None = None,
    seed: int = 0,
    settings: Mapping[str, object] | None = None,
    na: str | None = None,
    columns: Mapping[str, str] | None = None,
    device: str = "auto",
    report: Report = _silently,
    **files: str | Path | None,
) -> Predictor:
    """`files` are a corpus's other files, as `read_corpus` names them."""
    if unknown := [role for role in files if role not in _OTHER_FILES]:
        raise TypeError(f"train() takes no {unknown[0]}. A method's settings go in `settings`.")
    config = RunConfig.build(method, encoder, seed, with_local_model(settings or {}))
    paths: dict[str, Any] = {role: Path(path) for role, path in files.items() if path}
    corpus, summary, skipped = read_corpus(
        train=Path(train), test=Path(test), **paths, na=na, columns=columns
    )
    if skipped:
        first = "{0.file}, line {0.line}: {0.reason}".format(skipped[0])
        warn(f"Rows skipped: {len(skipped):,}. The first is {first}.", stacklevel=2)
    with TemporaryDirectory() as folder:
        scores = run.train(corpus, config, Path(folder), device=device, report=report).scores
        model = load(folder, device).model
    ranking = Ranking.from_scores(corpus.test, corpus.relations, scores)
    return Predictor(model, evaluate(corpus, ranking), summary)


def write_facts(facts: Facts, path: str | Path) -> None:
    """In the format that the file's ending names."""
    path = Path(path)
    if not (write := WRITERS.get(path.suffix[1:].lower())):
        raise InputError(f"{path.name}: facts are written as .{', .'.join(WRITERS)}.")
    with replacing(path) as file:
        write(file, facts)
