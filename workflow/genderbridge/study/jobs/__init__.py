"""One module for each workflow rule, whose `run` takes the rule's settings and files."""
