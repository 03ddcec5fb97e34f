"""Django app: corpora, runs and the jobs that make them."""
