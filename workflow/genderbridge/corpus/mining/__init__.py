"""Mining a gender test set from sentences that were written in both genders."""
