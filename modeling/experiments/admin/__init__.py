"""The researcher's pages for corpora, jobs and workers. Studies register those of runs."""

from modeling.experiments.admin import corpora, jobs, workers

__all__ = ["corpora", "jobs", "workers"]
