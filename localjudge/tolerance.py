"""Compare numbers within a tolerance, in decimal: a float would blur the boundary and overflow."""

import decimal
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain, zip_longest

from localjudge.settings import Settings

NUMBER = re.compile(rb"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
TOKEN_OR_BLANK = re.compile(rb"\S+|\s")
# Should a difference need more digits than this, it is rounded against the solution.
ARITHMETIC = decimal.Context(1000, decimal.ROUND_UP, decimal.MIN_EMIN, decimal.MAX_EMAX)


def first_too_far(
    answer: Iterable[bytes], output: Iterable[bytes], settings: Settings
) -> tuple[int, int] | None:
    """The offsets in two canonical streams of the first tokens that do not match."""
    absolute = Decimal(repr(settings.abs_tolerance or 0))
    relative = Decimal(repr(settings.rel_tolerance or 0))
    answer_offset = output_offset = 0
    tokens = (chain.from_iterable(split(stream)) for stream in (answer, output))
    with decimal.localcontext(ARITHMETIC):
        for expected, actual in zip_longest(*tokens, fillvalue=b""):
            if expected != actual and not is_close(expected, actual, absolute, relative):
                return answer_offset, output_offset
            answer_offset += len(expected)
            output_offset += len(actual)
    return None


def split(pieces: Iterable[bytes]) -> Iterator[list[bytes]]:
    """Tokens and blanks. A canonical stream ends in a blank, so none is left unfinished."""
    unfinished = b""
    for piece in filter(None, pieces):
        parts = TOKEN_OR_BLANK.findall(piece)
        if unfinished:
            parts[:1] = TOKEN_OR_BLANK.findall(unfinished + parts[0])
        unfinished = b"" if parts[-1].isspace() else parts.pop()
        yield parts


def is_close(expected: bytes, actual: bytes, absolute: Decimal, relative: Decimal) -> bool:
    if not NUMBER.fullmatch(expected) or not NUMBER.fullmatch(actual):
        return False
    try:
        target = Decimal(expected.decode())
        error = abs(Decimal(actual.decode()) - target)
        return error <= absolute or error <= relative * abs(target)
    except decimal.DecimalException:  # an exponent of twenty digits
        return False
