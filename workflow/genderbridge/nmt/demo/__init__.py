"""The demo's grammar, and the corpus that it writes."""
