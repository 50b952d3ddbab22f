# After an interruption, the same command carries on.
rerun-incomplete: true
# Snakemake's lock outlives a killed run. The workflow takes its own, which does not.
nolock: true
