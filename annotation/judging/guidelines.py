"""A corpus's guideline. A version never changes, since verdicts rest on it."""

from annotation.judging.models import Guideline
from annotation.judging.usual_wordings import USUAL_WORDINGS
from modeling.experiments.models import Corpus


def current_guideline(corpus: Corpus) -> Guideline:
    first = {"text": Guideline.FIRST_TEXT, "wordings": USUAL_WORDINGS}
    corpus.guidelines.get_or_create(version=1, defaults=first)
    return corpus.guidelines.latest("version")
