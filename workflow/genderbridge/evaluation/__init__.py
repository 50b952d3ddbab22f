"""Scores, intervals, paired tests and probes. Nothing here imports torch."""
