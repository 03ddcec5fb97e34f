"""Train one run in a child process, reporting events as JSON lines on standard output."""

import argparse
import json
import os
from pathlib import Path

from modeling.config import RunConfig
from modeling.corpus import Corpus
from modeling.corpus.corrections import Corrections, describe_overrides
from modeling.lifeline import exit_with_parent
from modeling.training.events import Reporter
from modeling.training.process import exit_status_of, let_idle_threads_sleep, print_event


def main() -> int:
    exit_with_parent()
    parser = argparse.ArgumentParser(prog="python -m modeling.training", description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="an imported corpus's folder")
    parser.add_argument("--output", type=Path, required=True, help="for the model and predictions")
    parser.add_argument("--cache", type=Path, help="where the corpus's word vectors are kept")
    parser.add_argument("--checkpoints", type=Path, help="where to save to and resume from")
    parser.add_argument("--corrections", type=Path, help="verdicts that override training labels")
    parser.add_argument("--device", default="auto", help="auto, cpu, cuda or cuda:N")
    parser.add_argument(
        "--config", type=json.loads, required=True, help="JSON: method, encoder, seed, settings"
    )
    arguments = parser.parse_args()
    return exit_status_of(lambda: _train(arguments))


def _train(arguments: argparse.Namespace) -> None:
    let_idle_threads_sleep()
    # Importing torch takes seconds, during which the parent must already be watched.
    from modeling.training.run import train
    from modeling.training.selection import review_training_split

    reporter = Reporter(print_event)
    corpus = trained_on = Corpus.open(arguments.corpus)
    if arguments.corrections:
        corrections = Corrections.open(arguments.corrections)
        trained_on = corpus.corrected(corrections)
        reporter.note(describe_overrides(corrections.counts(corpus.train)))
    predictions = train(
        trained_on,
        RunConfig.from_record(arguments.config),
        arguments.output,
        device=arguments.device,
        cache=arguments.cache,
        checkpoints=arguments.checkpoints,
        report=print_event,
    )
    predictions.save(arguments.output)
    stage = "Reviewing the training labels"
    reporter.send({"event": "progress", "stage": stage, "fraction": 1})
    with reporter.timing(stage):
        # Exports and the browser set the decisions against the corpus's own labels.
        scores, decisions = review_training_split(
            corpus, arguments.output, arguments.device, trained_on
        )
    scores.save(arguments.output)
    if decisions:
        decisions.save(arguments.output)


if __name__ == "__main__":
    os._exit(main())  # Unloading torch would take a second.
