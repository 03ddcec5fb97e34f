"""Sentence encoders: packed sentences in, one vector per sentence out."""
