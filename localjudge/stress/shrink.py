"""Shrink a failing input with no knowledge of its problem.

Each move proposes simpler texts: fewer lines, columns or tokens, smaller numbers, plainer
characters. Most inputs state their own sizes, so every cut is also offered with the numbers
above it lowered to match. Most proposals are nonsense, and the validator throws those out.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, groupby, islice, product
from typing import Any

Lines = list[str]
Move = Callable[[Lines, int], Iterator[Lines]]
# Given texts in order, returns the first that is valid and fails in the same way, with its index.
# None stands for a proposal that was no simpler: the oracle sees it only to watch the clock.
Oracle = Callable[[Iterable[str | None]], tuple[int, str] | None]

INTEGER = re.compile(r"(?<!\S)-?[0-9]{1,100}(?!\S)")
PLAINEST_FIRST = ".0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
MOST_COUNTS = 4


def shrink(text: str, first_failing: Oracle) -> str:
    """Try big moves before small ones, until a whole round finds nothing simpler."""
    while True:
        before = text
        for moves in ([cut_lines, cut_columns, cut_square], [flatten_numbers, flatten_characters]):
            for size, move in product(sizes(text), moves):
                text = exhaust(partial(proposals, move, size), text, first_failing)
        for move in lower_numbers, cut_cell:
            text = exhaust(partial(proposals, move, 1), text, first_failing)
        if text == before:
            return text


def exhaust(propose: Callable[[Any], Iterator[Any]], best: Any, oracle: Callable[..., Any]) -> Any:
    """After a success, go on from the same place: what came before has just been refused."""
    tried = 0
    while found := oracle(islice(propose(best), tried, None)):
        tried, best = tried + found[0], found[1]
    return best


def proposals(move: Move, size: int, text: str) -> Iterator[str | None]:
    ending = "\n" if text.endswith("\n") else ""
    for lines in move(text.removesuffix("\n").split("\n"), size):
        proposal = "\n".join(lines) + ending
        yield proposal if is_simpler(proposal, text) else None


def is_simpler(text: str, other: str) -> bool:
    """Shorter, or else plainer at the first difference. Shrinking therefore always ends."""
    if len(text) != len(other):
        return len(text) < len(other)
    return next((plainness(a) < plainness(b) for a, b in zip(text, other) if a != b), False)


def plainness(character: str) -> int:
    index = PLAINEST_FIRST.find(character)
    return index if index >= 0 else len(PLAINEST_FIRST) + ord(character)


def sizes(text: str) -> list[int]:
    powers = [1 << power for power in range(len(text).bit_length())]
    return sorted({3, *powers}, reverse=True)  # 3, for files that hold tests of three lines


def starts(length: int, size: int) -> list[int]:
    """Where to take `size` things out of `length`, the end first."""
    step = size if size > 3 or length > 64 else 1
    found = list(range(length - size, -1, -step))
    return [*found, 0] if found and found[-1] else found


def without(items: list[str], start: int, size: int) -> list[str]:
    return items[:start] + items[start + size :]


def cells(line: str) -> list[str]:
    """A line's tokens; or its characters, if it has no spaces."""
    return line.split(" ") if " " in line else list(line)


def rejoined(parts: list[str], like: str) -> str:
    return (" " if " " in like else "").join(parts)


def blocks(lines: Lines) -> Iterator[range]:
    """Each run of lines of one width: a grid, a matrix, or a single list."""
    start = 0
    for _, run in groupby(lines, key=lambda line: (" " in line, len(cells(line)))):
        block = range(start, start + len(list(run)))
        yield block
        if start == 0 and len(block) > 1 and INTEGER.match(lines[0]):
            yield block[1:]  # the header may be as wide as a row only by chance
        start = block.stop


def with_counts_lowered(lines: Lines, cut_at: int, amount: int) -> Iterator[Lines]:
    """The cut text with each number that could be its size lowered, and then as it is."""
    text = "\n".join(lines)
    # A size stands on the first line, or on a short line just above what it measures.
    nearby = [
        row for row in range(max(1, cut_at - 2), cut_at) if lines[row].count(" ") < MOST_COUNTS
    ]
    header = numbers_on(text, lines, 0) if cut_at else []
    local = [number for row in nearby for number in numbers_on(text, lines, row)]
    choices = [[number] for number in header + local]
    if len(header) > 1:
        choices.append(header[:2])
    for chosen in choices:
        if all(int(number[0]) >= amount for number in chosen):
            yield replaced(text, [(n, int(n[0]) - amount) for n in chosen]).split("\n")
    yield lines


def numbers_on(text: str, lines: Lines, row: int) -> list[re.Match[str]]:
    start = sum(map(len, lines[:row])) + row
    return list(islice(INTEGER.finditer(text, start, start + len(lines[row])), MOST_COUNTS))


def replaced(text: str, changes: Iterable[tuple[re.Match[str], int]]) -> str:
    parts, position = [], 0
    for number, value in changes:
        parts += [text[position : number.start()], str(value)]
        position = number.end()
    return "".join([*parts, text[position:]])


def with_renumbering(proposals: Iterable[Lines]) -> Iterator[Lines]:
    """Also offer each with its numbers made 1, 2, 3..., as a permutation or a tree needs."""
    for lines in proposals:
        yield lines
        body = "\n".join(lines[1:])
        values = sorted({int(number) for number in INTEGER.findall(body)})
        if values and values[0] >= 0:
            rank = {value: index for index, value in enumerate(values, min(values[0], 1))}
            renumbered = replaced(body, [(n, rank[int(n[0])]) for n in INTEGER.finditer(body)])
            if renumbered != body:
                yield [lines[0], *renumbered.split("\n")]


def cut_lines(lines: Lines, size: int) -> Iterator[Lines]:
    tops = sorted(block[0] for block in blocks(lines))
    for start in starts(len(lines), size):
        rest = without(lines, start, size)
        below_heading = min(start, tops[bisect_right(tops, start) - 1] + 1)
        yield from with_renumbering(with_counts_lowered(rest, below_heading, size))
        if size in (2, 3):  # one test out of several
            yield from islice(with_counts_lowered(rest, below_heading, 1), 1)


def narrowed(lines: Lines, block: range, start: int, size: int) -> Lines:
    return [
        rejoined(without(cells(line), start, size), line) if index in block else line
        for index, line in enumerate(lines)
    ]


def cut_columns(lines: Lines, size: int) -> Iterator[Lines]:
    for block in blocks(lines):
        for start in starts(len(cells(lines[block[0]])), size):
            rest = narrowed(lines, block, start, size)
            yield from with_renumbering(with_counts_lowered(rest, block[0], size))


def cut_cell(lines: Lines, size: int) -> Iterator[Lines]:
    """One token or character from one line, for lines that are equally wide only by chance."""
    for row, line in enumerate(lines):
        for start in range(len(cells(line))):
            yield narrowed(lines, range(row, row + 1), start, 1)


def cut_square(lines: Lines, size: int) -> Iterator[Lines]:
    """Rows and columns at once, for a grid that has to stay square."""
    for block in blocks(lines):
        if len(block) == len(cells(lines[block[0]])) > size:
            places = starts(len(block), size)
            # The diagonal first: it keeps an adjacency matrix symmetric.
            others = ((row, column) for row, column in product(places, places) if row != column)
            for row, column in chain(zip(places, places), others):
                rest = without(narrowed(lines, block, column, size), block[row], size)
                yield from with_counts_lowered(rest, block[0], size)


def flatten_numbers(lines: Lines, size: int) -> Iterator[Lines]:
    text = "\n".join(lines)
    numbers = list(INTEGER.finditer(text))
    for start, value in product(starts(len(numbers), size), (0, 1)):
        yield replaced(text, [(n, value) for n in numbers[start : start + size]]).split("\n")


def flatten_characters(lines: Lines, size: int) -> Iterator[Lines]:
    """Overwrite a stretch with one of the plainest characters in use. Numbers are spared."""
    text = "\n".join(lines)
    masked = "\n".join(map(numbers_blanked, lines))
    places = [index for index, character in enumerate(masked) if not character.isspace()]
    kinds = groupby(sorted({text[index] for index in places}, key=plainness), key=kind_of)
    fillers = [next(characters) for _, characters in kinds]
    for start, filler in product(starts(len(places), size), fillers):
        characters = list(text)
        for index in places[start : start + size]:
            if kind_of(text[index]) == kind_of(filler) or filler == ".":
                characters[index] = filler
        yield "".join(characters).split("\n")


def numbers_blanked(line: str) -> str:
    is_binary = not line.strip("01")  # more likely a string, or a row of a grid
    return line if is_binary else INTEGER.sub(lambda number: " " * len(number[0]), line)


def kind_of(character: str) -> tuple[bool, ...]:
    return character == ".", character.isdigit(), character.islower(), character.isupper()


def lower_numbers(lines: Lines, size: int) -> Iterator[Lines]:
    """Step each number toward zero by ever smaller steps: with its equals, and alone."""
    text = "\n".join(lines)
    numbers = list(INTEGER.finditer(text))
    for number in numbers:
        value = int(number[0])
        equals = [other for other in numbers if other[0] == number[0]]
        magnitudes = [abs(value) - (abs(value) >> shift) for shift in range(value.bit_length())]
        for lower in [abs(value), *(m if value > 0 else -m for m in magnitudes)]:
            if equals[0] is number and len(equals) > 1:
                yield replaced(text, [(other, lower) for other in equals]).split("\n")
            yield replaced(text, [(number, lower)]).split("\n")
