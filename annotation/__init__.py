"""Manual evaluation: studies, their statistics and their reports."""
