"""Our own translators: subwords, the Transformer, training and probes."""
