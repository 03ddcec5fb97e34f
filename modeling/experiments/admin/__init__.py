"""The researcher's pages for corpora and jobs. Those of runs are registered with studies."""

from modeling.experiments.admin import corpora, jobs

__all__ = ["corpora", "jobs"]
