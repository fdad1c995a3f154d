"""Minecraft Chest Placement: mark every cell where one more chest may go.

Source: https://codegolf.stackexchange.com/questions/45720
Idea: weigh a single chest 1 and each half of a double chest 2. A new chest
    fits where its four neighbours weigh less than 2 together. A row is kept as
    one integer with a hexadecimal digit for each cell, so a shift and an
    addition handle the whole row. No sum passes 8, so no digit ever carries.
Complexity: O(rows * columns) time and memory, in O(rows) Python steps.
"""

from __future__ import annotations

import sys

DIGIT_BITS = 4
CELL_TO_DIGIT = str.maketrans(".C", "01")
DIGIT_TO_CELL = str.maketrans("012345678f", "**.......C")


class BadInput(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


def mark_places(grid: dict[int, str]) -> list[str]:
    """Answer for a grid that is given as {line number: row}."""
    width = max(map(len, grid.values()))
    chests = [int(row.translate(CELL_TO_DIGIT), 16) for row in grid.values()]
    # Times 0xF turns each 1 into a full digit: a mask of the cells with a chest.
    partners = [near & row * 0xF for near, row in zip(neighbour_sums(chests, width), chests)]
    refuse_triples(dict(zip(grid, partners)), width)
    weights = [row + partner for row, partner in zip(chests, partners)]
    return [
        digits(near | row * 0xF, width).translate(DIGIT_TO_CELL)
        for near, row in zip(neighbour_sums(weights, width), chests)
    ]


def neighbour_sums(rows: list[int], width: int) -> list[int]:
    """For each cell, the sum of the digits above, below, left and right of it."""
    inside = (1 << DIGIT_BITS * width) - 1
    return [
        above + below + (row >> DIGIT_BITS) + (row << DIGIT_BITS & inside)
        for above, row, below in zip([0, *rows], rows, [*rows[1:], 0])
    ]


def digits(row: int, width: int) -> str:
    return format(row, "x").zfill(width)


def refuse_triples(partners: dict[int, int], width: int) -> None:
    """Wherever three chests are joined, one of them touches two others."""
    for index, (line, row) in enumerate(partners.items(), 1):
        from_triple = digits(row, width).lstrip("01")
        if from_triple:
            column = width - len(from_triple) + 1
            raise BadInput(line, f"three chests are joined at row {index}, column {column}")


def read_grid(data: bytes) -> dict[int, str]:
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    lines = enumerate(map(str.strip, data.decode(encoding, "replace").splitlines()), 1)
    grid = {line: row for line, row in lines if row}
    if not grid:
        raise BadInput(1, "the input is empty: expected rows of . and C")
    width = len(next(iter(grid.values())))
    for line, row in grid.items():
        foreign = row.encode().translate(None, b".C").decode()
        if foreign:
            raise BadInput(line, f"foreign character {foreign[0]!a}: a row holds only . and C")
        if len(row) != width:
            raise BadInput(line, f"wrong row length: expected {width} cells, found {len(row)}")
    return grid


if __name__ == "__main__":
    try:
        print("\n".join(mark_places(read_grid(sys.stdin.buffer.read()))))
    except BadInput as error:
        sys.exit(str(error))
