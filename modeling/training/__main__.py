"""Train one run in a child process, reporting events as JSON lines on standard output."""

import argparse
import json
import sys
from pathlib import Path

from modeling.config import RunConfig
from modeling.corpus import Corpus
from modeling.lifeline import exit_with_parent
from modeling.training.process import exit_status_of, let_idle_threads_sleep, print_event


def main() -> int:
    exit_with_parent()
    parser = argparse.ArgumentParser(prog="python -m modeling.training", description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True, help="an imported corpus's folder")
    parser.add_argument("--output", type=Path, required=True, help="for the model and predictions")
    parser.add_argument("--cache", type=Path, help="where the corpus's word vectors are kept")
    parser.add_argument("--checkpoints", type=Path, help="where to save to and resume from")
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
    from modeling.training.selection import select_training_sentences

    corpus = Corpus.open(arguments.corpus)
    predictions = train(
        corpus,
        RunConfig.from_record(arguments.config),
        arguments.output,
        device=arguments.device,
        cache=arguments.cache,
        checkpoints=arguments.checkpoints,
        report=print_event,
    )
    predictions.save(arguments.output)
    if predictions.decisions is not None:
        print_event({"event": "progress", "stage": "Selecting training sentences", "fraction": 1})
        decisions = select_training_sentences(corpus, arguments.output, arguments.device)
        decisions.save(arguments.output)


if __name__ == "__main__":
    sys.exit(main())
