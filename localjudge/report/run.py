"""What run prints: the solution's own streams, and then one line on stderr."""

import os
import sys
from collections.abc import Iterable, Sequence
from typing import TextIO

from localjudge import casefile
from localjudge.model import Result, Verdict
from localjudge.report.failure import dialogue_lines
from localjudge.report.results import usage
from localjudge.report.terminal import safe, screen
from localjudge.run.order import DISK_ALLOWANCE


def typed_input() -> bytes:
    screen.clear()
    if sys.stdin.isatty():
        keys = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        say(f"Type or paste the input, then press {keys}.")
    return sys.stdin.buffer.read()


def streams(result: Result, stdout: str, stderr: str) -> None:
    screen.clear()
    if result.task.interactor:
        screen.say(*dialogue_lines(result.speeches))
    elif result.run:
        for path in dict.fromkeys([stdout, result.run.output]):  # the second is an output file
            pass_on(path, sys.stdout, sys.stdout.isatty())
    if os.path.exists(stderr):
        pass_on(stderr, sys.stderr, True)
    if result.run and result.run.stderr_mb * (1 << 20) > DISK_ALLOWANCE:
        say(f"only the first {DISK_ALLOWANCE >> 20} MB of stderr were kept")


def pass_on(path: str, stream: TextIO, end_line: bool) -> None:
    """Byte for byte, except that a terminal is sent no control codes."""
    last = b"\n"
    with open(path, "rb") as file:
        for last in tamed(file) if stream.isatty() else casefile.chunks(file):
            stream.buffer.write(last)
    stream.buffer.write(b"\n" * (end_line and not last.endswith(b"\n")))
    stream.buffer.flush()


def tamed(lines: Iterable[bytes]) -> Iterable[bytes]:
    for line in lines:
        cells = line.removesuffix(b"\n").removesuffix(b"\r").split(b"\t")
        yield "\t".join(map(safe, cells)).encode() + b"\n"


def summary(result: Result, remarks: Sequence[str] = ()) -> None:
    reason, *rest = result.message.split("\n")
    line = f"{'ok' if result.verdict == Verdict.AC else result.verdict}  "
    if result.run:
        line += usage([result]) + "  "
    say(
        *(part for remark in remarks for part in remark.split("\n")),
        *rest,
        (line + reason).rstrip(),
    )


def say(*lines: str) -> None:
    screen.clear()
    print(*map(safe, lines), sep="\n", file=sys.stderr, flush=True)
