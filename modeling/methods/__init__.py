"""Relation extractors, one to a file. They need only torch and NumPy."""
