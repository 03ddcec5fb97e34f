"""A run's new facts at a requested precision, as far as a study's verdicts can promise it."""
