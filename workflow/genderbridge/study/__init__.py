"""What the workflow needs: a study's settings, its inputs, its stamps and its jobs."""
