# Trains the gender reader's adapter from open data, and scores it on sentences that it did not learn from.
# The settings are the defaults, which made the adapter that is shipped.
reader_training: {scored_on: test}
