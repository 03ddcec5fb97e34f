"""Django app: a study's tables, computed from its judgements, and their exports."""
