# After an interruption, the same command carries on.
rerun-incomplete: true
