"""Turn a mismatch into what a person needs: its line and column, the text round it, a hint."""

import re
from typing import Any, BinaryIO

from localjudge.compare import CONTINUATION_BYTES, Mismatch, backwards, mismatch_from, text_end
from localjudge.model import Difference, Excerpt
from localjudge.settings import Settings

WINDOW = 2048
CONTEXT_LINES = 2
LAST_CHARACTER = re.compile(rb"[\xc0-\xff][\x80-\xbf]{0,2}\Z")  # to step back to its start


def describe(answer: BinaryIO, output: BinaryIO, at: Mismatch, settings: Settings) -> Difference:
    exact = settings.comparison == "exact"
    expected, actual = excerpt(answer, at.answer, exact), excerpt(output, at.output, exact)
    near = token_at(expected) + b" " + token_at(actual)
    return Difference(expected, actual, hint(answer, output, at, settings, near))


def token_at(side: Excerpt) -> bytes:
    return re.split(rb"\s", side.before)[-1] + re.split(rb"\s", side.after)[0]


def hint(answer: BinaryIO, output: BinaryIO, at: Mismatch, settings: Settings, near: bytes) -> str:
    as_tokens = settings._replace(comparison="tokens")
    caseless = settings._replace(ignore_case=True)
    if as_tokens != settings and not mismatch_from(answer, output, at, as_tokens):
        return "; only whitespace differs, so --compare tokens would accept it"
    if caseless != settings and not mismatch_from(answer, output, at, caseless):
        return "; only letter case differs, so --ignore-case would accept it"
    # Whole numbers that differ are simply wrong, so one of the two must have a fraction.
    if settings.comparison == "exact" or not re.search(rb"[0-9][eE]|\.", near):
        return ""
    for key in ("abs_tolerance", "rel_tolerance"):
        rest: Mismatch | None = at
        for digits in range(12, 1, -1):  # each goes on from where the stricter one stopped
            looser: dict[str, Any] = {key: max(float(f"1e-{digits}"), getattr(settings, key) or 0)}
            rest = rest and mismatch_from(answer, output, rest, settings._replace(**looser))
            if rest is None:
                option = f"--{key.replace('_', '-')} 1e-{digits}"
                return f"; only the precision differs, so {option} would accept it"
    return ""


def excerpt(file: BinaryIO, offset: int | None, exact: bool) -> Excerpt:
    size = file.seek(0, 2)
    has_ended = offset is None
    if offset is None:
        offset = size if exact else text_end(file, size)
    start = max(0, offset - WINDOW)
    file.seek(start)
    earlier, later = file.read(offset - start), b"" if has_ended else file.read(WINDOW)
    total_lines = count_lines(file, size)
    line, column = position(file, offset)
    if not exact and has_ended and earlier:
        earlier, line, column = earlier + b"\n", line + 1, 1
    if not exact and not has_ended and not later:
        later = b"\n"  # the missing last newline does not count
    if later and later[0] in CONTINUATION_BYTES and (split := LAST_CHARACTER.search(earlier)):
        earlier, later = earlier.removesuffix(split[0]), split[0] + later
        column -= 1
    *above, before = earlier.split(b"\n")
    if above or not start:  # the whole line is at hand, so stray bytes can be counted too
        column = len(before.decode(errors="surrogateescape")) + 1
    after, newline, rest = later.partition(b"\n")
    below = rest.removesuffix(b"\n").split(b"\n")[:CONTEXT_LINES] if rest else []
    above = (above[1:] if start else above)[-CONTEXT_LINES:]
    side = Excerpt(line, column, above, before, after + newline, below, total_lines)
    return side._replace(token=found_at(side))


def count_lines(file: BinaryIO, size: int) -> int:
    return sum(chunk.count(b"\n") for _, chunk in backwards(file, size - 1)) + 1 if size else 0


def position(file: BinaryIO, offset: int) -> tuple[int, int]:
    """The line and the column, in characters, counted from 1."""
    line = column = 1
    for _, chunk in backwards(file, offset):
        if line == 1:
            column += len(chunk.rpartition(b"\n")[2].translate(None, CONTINUATION_BYTES))
        line += chunk.count(b"\n")
    return line, column


def found_at(side: Excerpt) -> str:
    """The token, or the whitespace, that stands at the mismatch."""
    if not side.after:
        return "the end of the output"
    head = side.before.split()[-1] if side.before[-1:].strip() else b""
    if side.after[:1].strip():
        tail = side.after.split()[0]
    elif side.after == b"\n":
        return f"{quoted(head, b'')} at the end of the line" if head else "the end of the line"
    else:
        tail = side.after[:1]
    return quoted(head, tail)


def quoted(head: bytes, tail: bytes) -> str:
    start, end = (part.decode(errors="surrogateescape") for part in (head, tail))
    start = f"...{start[-20:]}" if len(start) > 20 else start
    end = f"{end[:20]}..." if len(end) > 20 else end
    return "'" + (start + end).replace("\\", "\\\\") + "'"
