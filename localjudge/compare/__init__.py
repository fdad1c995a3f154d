"""The compare step: where does an output first differ from the answer?

Nothing is read whole. The common start of the two files is skipped at the speed of memcmp.
The rest of each is streamed in a canonical form, in which what does not count is gone, and
a difference there is traced back to its place in the files.
"""

import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from localjudge import casefile
from localjudge.casefile import ALL_TO_SPACE, BLANKS, first_unequal
from localjudge.settings import Settings

# What canonical() deletes. These are slow, and serve only to trace one offset back.
DELETED = {"lines": rb"(?<![ \t\r\f\v])[ \t\r\f\v]++(?=\n)", "tokens": rb"\s+(?=\s)"}
CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
TERMINATOR = {"lines": b"\n", "tokens": b" "}


class Mismatch(NamedTuple):
    """Offsets into the two files. None means that the file had nothing more."""

    answer: int | None
    output: int | None


def first_mismatch(answer: BinaryIO, output: BinaryIO, settings: Settings) -> Mismatch | None:
    answer.seek(0)
    output.seek(0)
    common = first_unequal(casefile.chunks(answer), casefile.chunks(output))
    if common is None:
        return None
    return mismatch_from(answer, output, Mismatch(common, common), settings)


def mismatch_from(
    answer: BinaryIO, output: BinaryIO, agreed: Mismatch, settings: Settings
) -> Mismatch | None:
    """Compare what follows a place up to which the files are known to agree."""
    sides = [Side(file, offset, settings) for file, offset in zip((answer, output), agreed)]
    streams = [side.pieces() for side in sides]
    if settings.has_tolerance:
        from localjudge.compare.tolerance import first_too_far

        offsets = first_too_far(streams[0], streams[1], settings)
    else:
        offset = first_unequal(streams[0], streams[1])
        offsets = None if offset is None else (offset, offset)
    return offsets and Mismatch(sides[0].trace(offsets[0]), sides[1].trace(offsets[1]))


def backwards(file: BinaryIO, end: int) -> Iterator[tuple[int, bytes]]:
    """The chunks before an offset, nearest first, each with its own offset."""
    while end:
        start = max(0, end - casefile.CHUNK)
        file.seek(start)
        yield start, file.read(end - start)
        end = start


def text_end(file: BinaryIO, end: int) -> int:
    """The offset after the last byte before `end` that is not whitespace."""
    ends = (start + len(text) for start, chunk in backwards(file, end) if (text := chunk.rstrip()))
    return next(ends, 0)


def token_start(file: BinaryIO, end: int) -> int:
    """Where the last token before `end` starts: no rule looks further back than that."""
    end = text_end(file, end)
    for start, chunk in backwards(file, end):
        if (blank := chunk.translate(ALL_TO_SPACE).rfind(b" ")) >= 0:
            return start + blank + 1
    return 0


class Side:
    """One of the two files, from the token before some offset on."""

    def __init__(self, file: BinaryIO, offset: int | None, settings: Settings) -> None:
        self.file, self.settings = file, settings
        self.size = file.seek(0, 2)
        self.start = token_start(file, self.size if offset is None else offset)
        self.places: list[tuple[int, int, int]] = []  # a piece's offset, size and canonical size

    def pieces(self) -> Iterator[bytes]:
        """The canonical form, a piece at a time."""
        mode, offset = self.settings.comparison, self.start
        end = self.size if mode == "exact" else text_end(self.file, self.size)
        after_blank = True
        while offset < end and (raw := self.read_piece(offset, end)):
            offset += len(raw)
            if mode == "tokens":
                raw = raw.lstrip() if after_blank else raw
                after_blank = not raw[-1:].strip()
            piece = canonical(self.folded(raw), mode)
            self.places.append((offset - len(raw), len(raw), len(piece)))
            yield piece
        if mode != "exact" and self.start < end:
            self.places.append((end, 0, 1))
            yield TERMINATOR[mode]

    def folded(self, raw: bytes) -> bytes:
        if not self.settings.ignore_case:
            return raw
        return raw.lower() if self.settings.only_ascii_has_case else fold_case(raw)

    def read_piece(self, offset: int, end: int) -> bytes:
        """About a chunk, cut neither inside a character nor in blanks that may end a line."""
        size = casefile.CHUNK
        while True:
            self.file.seek(offset)
            raw = self.file.read(min(size + 3, end - offset))
            if len(raw) < size + 3:
                return raw
            raw = raw[: len(raw) - len(raw[size:].lstrip(CONTINUATION_BYTES))]
            if self.settings.comparison == "lines":
                raw = raw.rstrip(BLANKS)
            if raw:
                return raw
            size *= 2

    def trace(self, canonical_offset: int) -> int | None:
        for offset, size, canonical_size in self.places:
            if canonical_offset < canonical_size:
                self.file.seek(offset)
                return offset + self.trace_in_piece(self.file.read(size), canonical_offset)
            canonical_offset -= canonical_size
        return None

    def trace_in_piece(self, raw: bytes, offset: int) -> int:
        folded = self.folded(raw)
        if pattern := DELETED.get(self.settings.comparison):
            for deleted in re.finditer(pattern, folded):
                if deleted.start() >= offset:
                    break
                offset += len(deleted[0])
        if len(folded) == len(raw):
            return offset
        from bisect import bisect_left  # a few letters change their length with their case

        return bisect_left(range(len(raw)), offset, key=lambda size: len(fold_case(raw[:size])))


def fold_case(raw: bytes) -> bytes:
    if raw.isascii():
        return raw.lower()
    return raw.decode(errors="surrogateescape").casefold().encode(errors="surrogateescape")


def canonical(piece: bytes, mode: str) -> bytes:
    """Drop the whitespace that does not count, without making an object of every token."""
    if mode == "tokens":
        piece = piece.translate(ALL_TO_SPACE)
        while len(shorter := piece.replace(b"  ", b" ")) < len(piece):
            piece = shorter
    elif mode == "lines":
        size, present = len(piece), [bytes([blank]) + b"\n" for blank in BLANKS if blank in piece]
        for ending in reversed(present):  # CR, then a space: nearly always all there is
            piece = piece.replace(ending, b"\n")
        if len(piece) < size and any(ending in piece for ending in present):
            piece = b"\n".join(map(bytes.rstrip, piece.split(b"\n")))
    return piece
