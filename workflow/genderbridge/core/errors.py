"""The errors that users are meant to read."""

import errno

INTERRUPTED = "interrupted; nothing finished is lost, and the same command carries on"

_CAUSES = {
    errno.ENOSPC: "no space is left for {}; free some, and the same command carries on",
    errno.EDQUOT: "no space is left for {} under your quota; free some, and the same command carries on",
    errno.EROFS: "{} is on a read-only file system",
    errno.EACCES: "no permission for {}; is it or its folder read-only?",
}


class UserError(Exception):
    """A fault in the user's files or settings. It is shown as a message, without a traceback."""


class ArgumentError(UserError, TypeError, ValueError):
    """A faulty argument in a call from Python."""


def explained(error: UserError | OSError, place: object = None) -> str:
    """One line that names the cause. `place` is the file at work, if the error names another or none."""
    if isinstance(error, OSError) and error.errno in _CAUSES:
        return _CAUSES[error.errno].format(place or error.filename or "the output")
    return str(error)
