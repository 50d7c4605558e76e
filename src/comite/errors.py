"""The one kind of error that is the user's to fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class ComiteError(ValueError):
    """Bad input or set-up. The message names the cause, and commands print it with no traceback."""


def hint(word: str, choices: Iterable[str]) -> str:
    """What to write in place of an unknown word."""
    choices = list(choices)
    if close := get_close_matches(word, choices, n=1):
        return f"did you mean {close[0]!r}?"
    return f"choose from: {', '.join(choices)}" if choices else "there is none yet"
