"""Distant supervision: plain text and a table of facts become a corpus."""

from modeling.corpus.alignment.aligning import align_corpus
from modeling.corpus.alignment.options import Options

__all__ = ["Options", "align_corpus"]
