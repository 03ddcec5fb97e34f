"""Train one run in a child process, reporting events as JSON lines on standard output."""

import argparse
import json
import os
import sys
from pathlib import Path

from modeling.config import RunConfig
from modeling.corpus import Corpus
from modeling.errors import InputError
from modeling.lifeline import exit_with_parent
from modeling.training.events import Event, TrainingError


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

    # Spinning threads make a run ten times slower as soon as anything else wants a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # Importing torch takes seconds, during which the parent must already be watched.
    from modeling.training.run import train
    from modeling.training.selection import select_training_sentences

    try:
        corpus = Corpus.open(arguments.corpus)
        predictions = train(
            corpus,
            RunConfig.from_record(arguments.config),
            arguments.output,
            device=arguments.device,
            cache=arguments.cache,
            checkpoints=arguments.checkpoints,
            report=_print,
        )
        predictions.save(arguments.output)
        if predictions.decisions is not None:
            _print({"event": "progress", "stage": "Selecting training sentences", "fraction": 1})
            decisions = select_training_sentences(corpus, arguments.output, arguments.device)
            decisions.save(arguments.output)
    except (InputError, TrainingError, OSError) as error:
        _print({"event": "error", "message": str(error)})
        return 1
    return 0


def _print(event: Event) -> None:
    print(json.dumps(event, allow_nan=False), flush=True)


if __name__ == "__main__":
    sys.exit(main())
