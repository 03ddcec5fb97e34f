"""The researcher's pages for studies and guidelines."""

from annotation.judging.admin import guidelines, studies

__all__ = ["guidelines", "studies"]
