"""The judging cycle, beside Label Studio's."""
