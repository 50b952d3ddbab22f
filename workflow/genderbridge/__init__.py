"""Measure, explain and reduce gender bias in multilingual machine translation."""
