"""Read a file in chunks, and as it was meant, whatever its BOM, encoding or line ends."""

import codecs
import os
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from localjudge.errors import JudgeError

CHUNK = 1 << 17
BLANKS = b" \t\r\f\v"
WHITESPACE = BLANKS + b"\n"
ALL_TO_SPACE = bytes.maketrans(WHITESPACE, b" " * len(WHITESPACE))
BOMS = {
    codecs.BOM_UTF8: None,  # the bytes after it pass through, valid or not
    codecs.BOM_UTF32_LE: "utf-32-le",  # begins like UTF-16's, so it is tried first
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def chunks(file: BinaryIO) -> Iterator[bytes]:
    while chunk := file.read(CHUNK):
        yield chunk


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


def clean_chunks(path: str) -> Iterator[bytes]:
    """The file with no BOM, in UTF-8 if it was in UTF-16, and with LF for CRLF."""
    with open(path, "rb") as file:
        head = file.read(4)
        bom = next((bom for bom in BOMS if head.startswith(bom)), b"")
        file.seek(len(bom))
        stream = chunks(file)
        if encoding := BOMS.get(bom):
            stream = (text.encode() for text in codecs.iterdecode(stream, encoding))
        try:
            yield from with_unix_line_ends(stream)
        except UnicodeDecodeError as error:
            raise JudgeError(f"{path} is damaged {encoding}: {error.reason}") from None


def with_unix_line_ends(stream: Iterator[bytes]) -> Iterator[bytes]:
    held = b""  # a CR whose LF may open the next chunk
    for chunk in stream:
        chunk = held + chunk
        held = b"\r" if chunk.endswith(b"\r") else b""
        yield chunk.removesuffix(held).replace(b"\r\n", b"\n")
    yield held


def read(path: str, most: int | None = None) -> bytes:
    """The bytes as they are. A negative `most` takes them from the end."""
    with open(path, "rb") as file:
        if most and most < 0:
            file.seek(max(0, os.path.getsize(path) + most))
        return file.read(most and abs(most))


def read_clean(path: str) -> bytes:
    return b"".join(clean_chunks(path))


def is_clean(path: str) -> bool:
    with open(path, "rb", buffering=0) as file:
        head = file.read(CHUNK)
        has_cr = b"\r" in head or any(b"\r" in chunk for chunk in chunks(file))
    return not has_cr and not head.startswith(tuple(BOMS))


def write(path: str, data: bytes) -> str:
    with open(path, "wb") as file:
        file.write(data)
    return path
