"""The error that ends a command with exit status 2, and parts of its messages."""

from collections.abc import Iterable, Sequence


class JudgeError(Exception):
    """The judge cannot do its job. The message names the cause."""


class CannotStart(JudgeError):
    """The system would not start a program."""

    def __init__(self, program: str, cause: object) -> None:
        super().__init__(f"cannot run {program}: {cause}")
        self.program = program


def near_miss(name: str, known: Iterable[str]) -> str:
    """A suggestion to append to a message, or nothing."""
    import difflib

    matches = difflib.get_close_matches(name, list(known), n=1)
    return f"; did you mean '{matches[0]}'?" if matches else ""


def some_of(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")
