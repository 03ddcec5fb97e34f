"""Batches, the training loop, checkpoints and prediction. `run.train` ties them together."""
