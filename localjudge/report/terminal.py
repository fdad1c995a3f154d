"""Write to the terminal safely: escaping, colour and a progress line."""

import io
import os
import sys
import time
from collections.abc import Iterable

from localjudge.paths import shown

WIDTH = 80
COLOURS = {"red": 31, "green": 32, "yellow": 33, "dim": 2}
NAMED_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}
# Python calls these printable, but they show as a space or as nothing.
BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"


def set_up() -> None:
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # it was closed, and a pipe of ours would take its number
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.platform == "win32" and sys.stdout.isatty():
        os.system("")  # makes the console obey colour codes


def escaped(character: str) -> str:
    code = ord(character)
    if 0xDC80 <= code <= 0xDCFF:  # a byte that was not UTF-8
        return f"\\x{code & 0xFF:02x}"
    if code < 0x80:
        return NAMED_ESCAPES.get(character, f"\\x{code:02x}")
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def safe(text: str | bytes) -> str:
    """Text from outside, on one line, with all that is invisible or active spelled out."""
    if isinstance(text, bytes):
        text = text.decode(errors="surrogateescape")
    if text.isascii() and text.isprintable():
        return text
    return "".join(c if is_visible(c) else escaped(c) for c in text)


def is_visible(character: str) -> bool:
    import unicodedata

    is_mark = unicodedata.category(character) in ("Mn", "Me")
    return character.isprintable() and not is_mark and character not in BLANK_LETTERS


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def indented(lines: Iterable[str], spaces: int = 4) -> list[str]:
    return [f"{' ' * spaces}{line}".rstrip() for line in lines]


def is_live() -> bool:
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def paint(text: str, colour: str) -> str:
    if not is_live() or os.environ.get("NO_COLOR"):
        return text
    return f"\x1b[{COLOURS[colour]}m{text}\x1b[0m"


class Screen:
    """Standard output, with a status line at its foot when it is a terminal."""

    shown_at = 0.0
    has_status = wants_status = False

    def say(self, *lines: str) -> None:
        self.clear()
        print(*lines, sep="\n", flush=True)

    def status(self, text: str) -> None:
        if self.wants_status and time.monotonic() - self.shown_at > 0.05:
            width = os.get_terminal_size().columns or WIDTH
            print(f"\r\x1b[K{paint(safe(text)[: width - 1], 'dim')}", end="", flush=True)
            self.shown_at, self.has_status = time.monotonic(), True

    def progress(self, text: str) -> None:
        """A status that is always shown, as the next may be long in coming."""
        self.shown_at = 0.0
        self.status(text)

    def clear(self) -> None:
        if self.has_status:
            print("\r\x1b[K", end="", flush=True)
            self.shown_at, self.has_status = 0.0, False

    def error(self, message: str) -> None:
        self.clear()
        print("judge:", "\n".join(map(safe, message.split("\n"))), file=sys.stderr, flush=True)

    def json(self, value: object) -> None:
        import json

        self.say(json.dumps(value))


screen = Screen()


def own_command(*arguments: str) -> str:
    """A command line for the judge, started the way that this one was, ready to paste."""
    script = shown(os.path.abspath(sys.argv[0]))
    python = os.path.basename(sys.orig_argv[0]).removesuffix(".exe")
    words = [*([python, script] if script.endswith(".py") else ["judge"]), *arguments]
    if sys.platform == "win32":
        from subprocess import list2cmdline as join
    else:
        from shlex import join
    return safe(join(words))
