"""Beam search, pivoting and guidance."""
