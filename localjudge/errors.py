"""The error that ends a command with exit status 2."""

from collections.abc import Iterable


class JudgeError(Exception):
    """The judge cannot do its job. The message names the cause."""


def near_miss(name: str, known: Iterable[str]) -> str:
    """A suggestion to append to a message, or nothing."""
    import difflib

    matches = difflib.get_close_matches(name, list(known), n=1)
    return f"; did you mean '{matches[0]}'?" if matches else ""
