"""The lines that explain one failure. Each fits in 80 columns once indented."""

import textwrap
import unicodedata

from localjudge.casefile import clean_chunks
from localjudge.difference import Difference, Excerpt
from localjudge.errors import JudgeError
from localjudge.find import shown
from localjudge.model import Result
from localjudge.report.terminal import counted, escaped, paint, safe

WIDTH = 74
SHORT_INPUT_LINES = 12
STDERR_LINES = 12


def explanation(result: Result) -> list[str]:
    lines = message_lines(result.message)
    if result.verdict not in ("AC", "JE"):
        lines += input_lines(result.task.case.input)
    if result.difference:
        lines += side_by_side(result.difference)
    return lines + stderr_lines(result.run.stderr if result.run else b"")


def message_lines(message: str) -> list[str]:
    lines = message.replace("\r\n", "\n").split("\n")
    return [
        part
        for line in lines[:2] + lines[2:][-STDERR_LINES:]
        for clause in safe(line).replace("; only ", ";\nonly ").split("\n")
        for part in textwrap.wrap(clause, WIDTH, break_long_words=False, break_on_hyphens=False)
    ]


def input_lines(path: str) -> list[str]:
    try:
        data = next(clean_chunks(path), b"")
    except JudgeError as error:  # with --raw, an input need not be text
        return [f"input: {safe(str(error))}"]
    lines = data.removesuffix(b"\n").split(b"\n")
    if len(lines) > SHORT_INPUT_LINES or max(map(len, lines)) > 2 * WIDTH:
        return [f"input: {safe(shown(path))} (too long to show)"]
    return block("input", data, SHORT_INPUT_LINES)


def stderr_lines(tail: bytes) -> list[str]:
    lines = tail.replace(b"\r\n", b"\n").rstrip().split(b"\n")[-STDERR_LINES:]
    wrapped = [part for line in lines for part in textwrap.wrap(safe(line), WIDTH - 2)]
    return ["stderr ends:", *(f"  {line}" for line in wrapped[-2 * STDERR_LINES :])] * bool(wrapped)


def block(title: str, data: bytes, most_lines: int) -> list[str]:
    if not data:
        return [f"{title}: (empty)"]
    lines = data.removesuffix(b"\n").split(b"\n")
    body = [clipped(safe(line[: 4 * WIDTH]), WIDTH - 2) for line in lines[:most_lines]]
    if len(lines) > most_lines:
        body.append(paint(f"({counted(len(lines) - most_lines, 'line')} left out)", "dim"))
    return [f"{title}:", *(f"  {line}".rstrip() for line in body)]


def side_by_side(difference: Difference) -> list[str]:
    sides = difference.expected, difference.actual
    gutter = len(str(max(side.line + len(side.below) for side in sides)))
    width = WIDTH // 2 - gutter - 4
    spell_out = could_be_confused(*(decoded(side.after)[:1] for side in sides))
    columns = [
        column(title, side, gutter, width, spell_out)
        for title, side in zip(("expected", "actual"), sides)
    ]
    # Both columns have their differing line at the same height.
    rows = [(left, right) for left, right in zip(*columns) if left or right]
    return [f"{padded(left, WIDTH // 2)}{right}".rstrip() for left, right in rows]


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
        f"  ({counted(left_out, 'line')} left out)" * (left_out > 0),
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


def padded(text: str, width: int) -> str:
    return text + " " * (width - columns_taken(text))
