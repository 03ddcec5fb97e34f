"""The researcher's pages for corpora, runs and jobs."""

from modeling.experiments.admin import corpora, jobs, runs

__all__ = ["corpora", "jobs", "runs"]
