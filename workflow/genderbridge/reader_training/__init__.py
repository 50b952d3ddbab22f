"""Training the gender reader from open data, and measuring it."""
