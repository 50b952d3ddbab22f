"""The error that users are meant to read."""


class UserError(Exception):
    """A fault in the user's files or settings. It is shown as a message, without a traceback."""
