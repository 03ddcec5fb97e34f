"""Plain functions for intervals and agreement. No Django."""
