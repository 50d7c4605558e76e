"""The one kind of error that is the user's to fix."""


class ComiteError(ValueError):
    """Bad input or set-up. The message names the cause, and commands print it with no traceback."""
