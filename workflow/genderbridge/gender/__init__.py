"""Reading and swapping gender in text."""
