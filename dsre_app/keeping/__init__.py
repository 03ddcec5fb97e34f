"""Backups, restoring them, and cleaning up the storage."""
