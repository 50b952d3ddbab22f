"""Translators, each with text in and text out."""
