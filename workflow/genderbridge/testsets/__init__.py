"""Gender test sets: one reader for each format, and the miner."""
