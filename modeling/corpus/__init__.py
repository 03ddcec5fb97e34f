"""Corpora: read once from users' files, then kept as memory-mapped arrays."""

from modeling.corpus.split import NA, Split
from modeling.corpus.store import Corpus

__all__ = ["NA", "Corpus", "Split"]
