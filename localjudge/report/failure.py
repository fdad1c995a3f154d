"""The lines that explain one failure."""

import shutil
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from localjudge import casefile
from localjudge.compare import CONTINUATION_BYTES
from localjudge.errors import JudgeError
from localjudge.model import Difference, Excerpt, Message, Result, Run, Verdict
from localjudge.paths import is_pypy, shown
from localjudge.report.terminal import counted, escaped, indented, paint, safe

WIDTH = 74
SHORT_INPUT_LINES = 12
STDERR_LINES = 12
DIALOGUE_LINES = 10
NO_LAST_NEWLINE = "the input has no last newline, so readline()[:-1] would eat a character"


def explanation(result: Result, verbose: bool = False) -> list[str]:
    lines = message_lines(result.message)
    if result.difference:  # its hint gets a line of its own
        summary = result.difference._replace(hint="").summary()
        lines = message_lines(f"{summary}\n{result.difference.hint.removeprefix('; ')}")
    if result.verdict not in (Verdict.AC, Verdict.JE):
        lines += input_lines(result.task.case.input)
    if result.difference:
        lines += side_by_side(result.difference)
    return lines + traces(result, verbose)


def traces(result: Result, verbose: bool = False) -> list[str]:
    """The end of any dialogue and of stderr, and where to look."""
    turns = dialogue_lines(result.transcript, DIALOGUE_LINES)
    lines = indented((clipped(turn[: 2 * WIDTH], WIDTH - 2) for turn in turns), 2)
    lines = ["the dialogue ends:", *lines] if lines else []
    return lines + stderr_lines(result.run, verbose) + leads(result)


def message_lines(message: str) -> list[str]:
    """Never wrapped, so that paths stay whole and a compiler's marks stay under their columns."""
    lines = message.replace("\r\n", "\n").split("\n")
    return [clipped(safe(line.expandtabs()), 2000) for line in lines[:2] + lines[2:][-24:] if line]


def leads(result: Result) -> list[str]:
    """Where a failure lies, or how to find out."""
    program, run, settings = result.task.program, result.run, result.task.problem.settings
    if result.location and not result.message.startswith(str(result.location)):
        return [f"at {safe(str(result.location))}"]
    is_signal = run and result.verdict == Verdict.RE and not 0 <= run.status < 256
    if is_signal and program.language.debug_flags and not settings.debug:
        return ["to find the line, judge or run it with --debug"]
    is_cpython = program.language.name == "python" and not is_pypy(program.language.run[0])
    if result.verdict == Verdict.TLE and is_cpython and shutil.which("pypy3"):
        return ["PyPy may be faster: if the site has it, try --python pypy3"]
    return []


def input_lines(path: str) -> list[str]:
    try:
        data, end = next(casefile.clean_chunks(path), b""), casefile.read(path, -4)
        is_unfinished = data and not end.rstrip(b"\0").endswith(b"\n")  # UTF-16 pads the newline
    except (JudgeError, OSError) as error:  # with --raw it need not be text; or it is gone
        return [f"input: {safe(str(error))}"]
    lines, hint = data.removesuffix(b"\n").split(b"\n"), [NO_LAST_NEWLINE] if is_unfinished else []
    if len(lines) > SHORT_INPUT_LINES or max(map(len, lines)) > 2 * WIDTH:
        return [f"input: {safe(shown(path))} (too long to show)", *hint]
    return block("input", data, SHORT_INPUT_LINES) + hint


def stderr_lines(run: Run | None, verbose: bool = False) -> list[str]:
    if run is None or not run.stderr.strip():
        return []
    size = round(run.stderr_mb * (1 << 20))
    lost = size > len(run.stderr)
    tail = run.stderr.lstrip(CONTINUATION_BYTES) if lost else run.stderr
    lines = tail.replace(b"\r\n", b"\n").rstrip().expandtabs(4).split(b"\n")
    kept = [*map(safe, lines if verbose else lines[-STDERR_LINES:])]
    if hidden := len(lines) - len(kept):
        amount = f"over {counted(hidden, 'line')}" if lost else counted(hidden, "line")
        kept = [f"({amount} left out; --verbose shows more)", *kept]
    elif lost:
        kept = [f"(the first {counted(size - len(tail), 'byte')} left out)", *kept]
    return ["stderr ends:", *indented(kept, 2)]


def dialogue_lines(transcript: Sequence[Message], most: int | None = None) -> list[str]:
    lines = []
    for speaker, turn in groupby(transcript, key=lambda message: message.speaker):
        text = b"".join(message.text for message in turn).replace(b"\r\n", b"\n")
        lines += [(speaker, line) for line in text.removesuffix(b"\n").split(b"\n")[-(most or 0) :]]
    return [f"{speaker + ':':12}{safe(line)}" for speaker, line in lines[-(most or 0) :]]


def block(title: str, data: bytes, most_lines: int) -> list[str]:
    if not data:
        return [f"{title}: (empty)"]
    lines = data.removesuffix(b"\n").split(b"\n")
    body = [clipped(safe(line[: 4 * WIDTH]), WIDTH - 2) for line in lines[:most_lines]]
    if len(lines) > most_lines:
        body.append(paint(f"({counted(len(lines) - most_lines, 'line')} left out)", "dim"))
    return [f"{title}:", *indented(body, 2)]


def side_by_side(difference: Difference) -> list[str]:
    sides = difference.expected, difference.actual
    gutter = len(str(max(side.line + len(side.below) for side in sides)))
    width = WIDTH // 2 - gutter - 4
    spell_out = could_be_confused(*(decoded(side.after)[:1] for side in sides))
    expected = column("expected", difference.expected, gutter, width, spell_out)
    actual = column("actual", difference.actual, gutter, width, spell_out)
    # Both columns have their differing line at the same height.
    rows = [(left, right) for left, right in zip(expected, actual) if left or right]
    return [f"{a}{' ' * (WIDTH // 2 - columns_taken(a))}{b}".rstrip() for a, b in rows]


def column(title: str, side: Excerpt, gutter: int, width: int, spell_out: bool) -> list[str]:
    def numbered(lines: list[bytes], first: int) -> list[str]:
        return [
            f"  {number:{gutter}} {clipped(literal(decoded(line)), width)}"
            for number, line in enumerate(lines, first)
        ]

    before, after = differing_line(side, spell_out)
    if columns_taken(before) > width - 10:
        before = clipped(before[::-1], width // 2)[::-1]
    above = numbered(side.above, side.line - len(side.above))
    below = numbered(side.below, side.line + 1)
    left_out = side.total_lines - len(above) - len(below) - bool(side.before or side.after)
    return [
        f"{title}:",
        *["", "", *above][-2:],
        f"> {side.line:{gutter}} {clipped(before + after, width)}",
        " " * (gutter + 3 + columns_taken(before)) + "^",
        *[*below, "", ""][:2],
        f"  ({counted(left_out, 'line')} left out)" if left_out > 0 else "",
    ]


def differing_line(side: Excerpt, spell_out: bool) -> tuple[str, str]:
    """The line on each side of the mismatch, written so that the mismatch can be seen."""
    before, after = decoded(side.before), decoded(side.after)
    if not after:
        return literal(before), "(end)"
    first, rest = after[0], after[1:].removesuffix("\n")
    is_hard_to_see = (spell_out and not first.isascii()) or (first == " " and not rest.strip())
    return literal(before), (escaped(first) if is_hard_to_see else literal(first)) + literal(rest)


def could_be_confused(one: str, other: str) -> bool:
    """Two letters of one alphabet can be told apart; a Latin C and a Cyrillic one cannot."""
    alphabets = {unicodedata.name(c, "?").split()[0] for c in one + other}
    return len(alphabets) > 1 or not (one + other).isalpha()


def decoded(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def literal(text: str) -> str:
    return safe(text.replace("\\", "\\\\"))


def columns_taken(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def clipped(text: str, width: int) -> str:
    if columns_taken(text) <= width:
        return text
    text = text[: width - 3]
    while columns_taken(text) > width - 3:
        text = text[:-1]
    return text + "..."
