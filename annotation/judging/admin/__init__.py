"""The researcher's pages for studies, guidelines and runs."""

from annotation.judging.admin import guidelines, runs, studies

__all__ = ["guidelines", "runs", "studies"]
