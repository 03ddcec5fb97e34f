"""Corpora, extractors and held-out evaluation. Only `experiments` knows Django."""
