"""Score new sentences in a child process, reporting events as JSON lines on standard output.

The one request is a line of JSON on standard input, so torch can be loaded before it arrives.
"""

import json
import os
import sys
from pathlib import Path

from modeling.lifeline import exit_with_parent
from modeling.training.process import exit_status_of, let_idle_threads_sleep, print_event


def score_request() -> None:
    let_idle_threads_sleep()
    from modeling import library

    if not (line := sys.stdin.readline()):
        return  # A spare that was not needed.
    exit_with_parent()
    request = json.loads(line)
    options = request["options"] | {"report": print_event}
    predictor = library.load(request["model"])
    if "file" in request:
        facts = predictor.predict_file(request["file"], **options)
    else:
        facts = predictor.predict(request["sentences"], **options)
    facts.save(Path(request["output"]))


if __name__ == "__main__":
    # Someone is waiting, and unloading torch takes longer than scoring.
    os._exit(exit_status_of(score_request))
