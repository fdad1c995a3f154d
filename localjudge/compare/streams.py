"""What both the plain comparison and the one with a tolerance stand on."""

from collections.abc import Iterable

BLANKS = b" \t\r\f\v"
WHITESPACE = BLANKS + b"\n"
ALL_TO_SPACE = bytes.maketrans(WHITESPACE, b" " * len(WHITESPACE))


def first_unequal(left: Iterable[bytes], right: Iterable[bytes]) -> int | None:
    """The offset at which two streams part, however each is cut into chunks."""
    left, right = filter(None, left), filter(None, right)
    offset, ours, theirs = 0, b"", b""
    while True:
        ours, theirs = ours or next(left, b""), theirs or next(right, b"")
        size = min(len(ours), len(theirs))
        if not size:
            return offset if ours or theirs else None
        if ours[:size] != theirs[:size]:
            return offset + next(i for i, (a, b) in enumerate(zip(ours, theirs)) if a != b)
        offset, ours, theirs = offset + size, ours[size:], theirs[size:]
