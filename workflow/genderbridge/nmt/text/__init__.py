"""From sentences to subword ids and back."""
