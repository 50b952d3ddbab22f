"""Readers, filters and splits: outside formats become sentence pairs and test items."""
