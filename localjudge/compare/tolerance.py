"""Compare numbers within a tolerance, as exact decimals would.

A double blurs the boundary and overflows, but it is many times faster. So doubles pass the
pairs that are clearly close, a batch at a time, and decimals decide the rest.
"""

import decimal
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import compress, count
from math import hypot, inf
from operator import ne, sub, truediv

from localjudge.casefile import ALL_TO_SPACE, WHITESPACE, first_unequal
from localjudge.settings import Settings

NUMBER = re.compile(rb"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
# Among these characters float() accepts just what NUMBER does: no nan, inf or 1_000.
NUMERALS = b"0123456789+-.eE"
NOT_WHITESPACE = bytes(range(256)).translate(None, WHITESPACE)
# An exponent that Decimal refuses is not a number here, whatever float() makes of it.
HUGE_EXPONENT = re.compile(rb"[eE][+-]?[0-9]{9}")
# Should a difference need more digits than this, it is rounded against the solution.
ARITHMETIC = decimal.Context(1000, decimal.ROUND_UP, decimal.MIN_EMIN, decimal.MAX_EMAX)
BLUR, TINY = 1e-15, 1e-290  # well above a double's relative error, and its underflow


class Fields:
    """A stream as fields, each followed by one blank. Two blanks have an empty field between."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self.texts = whole_fields(pieces)
        self.fields: list[bytes] = []
        self.blanks = b""
        self.is_numeric = True  # nothing but NUMERALS in the fields at hand
        self.text_end = 0

    def available(self) -> int:
        if not self.fields and (text := next(self.texts, b"")):
            others = text.translate(None, NUMERALS)
            self.fields = text.translate(ALL_TO_SPACE).split(b" ")
            self.blanks = others.translate(None, NOT_WHITESPACE)
            self.is_numeric = len(others) == len(self.blanks) and not has_huge_exponent(text)
            self.text_end += len(text)
            if self.fields[-1]:  # only the exact comparison leaves a stream's last field open
                self.blanks, self.text_end = self.blanks + b"$", self.text_end + 1
            else:
                self.fields.pop()
        return len(self.fields)

    def drop(self, number: int) -> None:
        self.fields, self.blanks = self.fields[number:], self.blanks[number:]

    def offset(self, index: int, after_field: bool = False) -> int:
        ahead = self.fields[index:]
        start = self.text_end - sum(map(len, ahead)) - len(ahead)
        return start + len(ahead[0]) if after_field else start


def whole_fields(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The same stream, cut only after blanks."""
    unfinished: list[bytes] = []
    for piece in pieces:
        if end := piece.translate(ALL_TO_SPACE).rfind(b" ") + 1:
            yield b"".join([*unfinished, piece[:end]])
            unfinished = []
        unfinished.append(piece[end:])
    yield b"".join(unfinished)


def has_huge_exponent(text: bytes) -> bool:
    return (b"e" in text or b"E" in text) and bool(HUGE_EXPONENT.search(text))


def first_too_far(
    answer: Iterable[bytes], output: Iterable[bytes], settings: Settings
) -> tuple[int, int] | None:
    """The offsets in two canonical streams of the first tokens that do not match."""
    tolerance = Tolerance(settings.abs_tolerance or 0, settings.rel_tolerance or 0)
    left, right = Fields(answer), Fields(output)
    while size := min(left.available(), right.available()):
        odd_blank = first_unequal([left.blanks[:size]], [right.blanks[:size]])
        size = size if odd_blank is None else odd_blank + 1
        expected, actual = left.fields[:size], right.fields[:size]
        if not (left.is_numeric and right.is_numeric and tolerance.clearly_met(expected, actual)):
            index = tolerance.first_miss(expected, actual)
            if index is not None:
                return left.offset(index), right.offset(index)
        if odd_blank is not None:
            return left.offset(odd_blank, True), right.offset(odd_blank, True)
        left.drop(size)
        right.drop(size)
    return (left.offset(0), right.offset(0)) if left.fields or right.fields else None


class Tolerance:
    def __init__(self, absolute: float, relative: float) -> None:
        self.exact = Decimal(repr(absolute)), Decimal(repr(relative))
        self.absolute = absolute * (1 - 4 * BLUR) - TINY
        self.relative = relative * (1 - 4 * BLUR) - BLUR

    def clearly_met(self, expected: list[bytes], actual: list[bytes]) -> bool:
        """Whether doubles prove every pair close. The fields must be made of NUMERALS."""
        try:
            targets = [*map(float, expected)]
            errors = [*map(abs, map(sub, targets, map(float, actual)))]
        except ValueError:
            return False
        largest = hypot(*targets)  # a quick bound on them all
        if largest == inf:
            return False
        if max(errors, default=0) < self.absolute - BLUR * largest:
            return True
        if self.relative <= 0:
            return False
        sizes = [*map(abs, targets)]
        if min(sizes, default=0) > TINY and max(map(truediv, errors, sizes)) < self.relative:
            return True
        absolute, relative = self.absolute, self.relative
        return all(
            error < absolute - BLUR * size or error < relative * size - TINY
            for error, size in zip(errors, sizes)
        )

    def first_miss(self, expected: list[bytes], actual: list[bytes]) -> int | None:
        """The slow way, for a batch that holds words or a doubtful pair."""
        places = [*compress(count(), map(ne, expected, actual))]
        for start in range(0, len(places), 256):
            group = places[start : start + 256]
            ours, theirs = [expected[i] for i in group], [actual[i] for i in group]
            text = b"+".join(ours + theirs)
            is_numeric = not text.translate(None, NUMERALS) and not has_huge_exponent(text)
            if not (is_numeric and self.clearly_met(ours, theirs)):
                for index in group:
                    if not self.is_close(expected[index], actual[index]):
                        return index
        return None

    def is_close(self, expected: bytes, actual: bytes) -> bool:
        if not NUMBER.fullmatch(expected) or not NUMBER.fullmatch(actual):
            return False
        absolute, relative = self.exact
        try:
            with decimal.localcontext(ARITHMETIC):
                target = Decimal(expected.decode())
                error = abs(Decimal(actual.decode()) - target)
                return error <= absolute or error <= relative * abs(target)
        except decimal.DecimalException:  # an exponent of twenty digits
            return False
