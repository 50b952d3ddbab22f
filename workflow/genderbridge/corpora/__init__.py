"""Parallel corpora and speeches: one reader for each format, and the filters."""
