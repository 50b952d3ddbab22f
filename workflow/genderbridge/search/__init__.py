"""Beam search, lattices and FUDGE."""
