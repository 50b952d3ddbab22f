"""What differs by language: codes, words, tokenisers and the miner's rules."""
