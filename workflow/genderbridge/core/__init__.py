"""What every other part stands on: errors, settings, test items, and reading and writing files."""
