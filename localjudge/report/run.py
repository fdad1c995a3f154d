"""What run prints: the solution's own streams, and then one line on stderr."""

import sys
from collections.abc import Sequence
from typing import TextIO

from localjudge import casefile
from localjudge.model import Result
from localjudge.report.failure import dialogue_lines, leads
from localjudge.report.results import usage
from localjudge.report.terminal import counted, safe, screen
from localjudge.run.protocol import DISK_ALLOWANCE


def typed_input() -> bytes:
    screen.clear()
    if sys.stdin.isatty():
        keys = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        say(f"Type or paste the input, then press {keys}.")
    return sys.stdin.buffer.read()


def streams(result: Result) -> None:
    screen.clear()
    if (run := result.run) is None:
        return
    if result.task.interactor:
        screen.say(*dialogue_lines(result.transcript))
    else:
        for path in dict.fromkeys([run.stdout_file, run.output]):  # the second is an output file
            pass_on(path, sys.stdout, sys.stdout.isatty())
    if run.stderr:
        pass_on(run.stderr_file, sys.stderr, True)
    if run.stderr_mb * (1 << 20) > DISK_ALLOWANCE:
        say(f"only the first {DISK_ALLOWANCE >> 20} MB of stderr were kept")


def pass_on(path: str, stream: TextIO, end_line: bool) -> None:
    """Byte for byte, except that a terminal is sent no control codes."""
    last = b"\n"
    with open(path, "rb") as file:
        for last in map(spelled_out, file) if stream.isatty() else casefile.chunks(file):
            stream.buffer.write(last)
    if end_line and not last.endswith(b"\n"):
        stream.buffer.write(b"\n")
    stream.buffer.flush()


def spelled_out(line: bytes) -> bytes:
    cells = line.removesuffix(b"\n").removesuffix(b"\r").split(b"\t")
    return "\t".join(map(safe, cells)).encode() + b"\n"


def summary(result: Result, remarks: Sequence[str] = ()) -> None:
    reason, *rest = result.message.split("\n")
    line = f"{'ok' if result.passed else result.verdict}  "
    if result.run:
        line += usage([result]) + "  "
    told = [part for remark in remarks for part in remark.split("\n")]
    say(*told, *rest, *leads(result), (line + reason).rstrip())


def bundled(text: bytes, results: Sequence[Result], notes: Sequence[str]) -> None:
    lines = text.splitlines(keepends=True)
    sys.stdout.buffer.writelines(map(spelled_out, lines) if sys.stdout.isatty() else lines)
    sys.stdout.buffer.flush()
    summary = f"the bundle passes {counted(len(results), 'case')}"
    for result in [result for result in results if not result.passed][:1]:
        summary = f"warning: like its source, it gets {result.verdict} on {result.task.case.name}"
    say(*notes, summary if results else "the bundle was not tried, as there are no cases")


def say(*lines: str) -> None:
    screen.clear()
    print(*map(safe, lines), sep="\n", file=sys.stderr, flush=True)
