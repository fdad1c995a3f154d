"""Minecraft Chest Placement, a whole row at a time. The input must be well formed.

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


def mark_places(rows: list[str]) -> list[str]:
    width = len(rows[0])
    chests = [int(row.translate(CELL_TO_DIGIT), 16) for row in rows]
    # Times 0xF turns each 1 into a full digit: a mask of the cells with a chest.
    weights = [row + (near & row * 0xF) for near, row in zip(neighbour_sums(chests, width), chests)]
    return [
        format(near | row * 0xF, "x").zfill(width).translate(DIGIT_TO_CELL)
        for near, row in zip(neighbour_sums(weights, width), chests)
    ]


def neighbour_sums(rows: list[int], width: int) -> list[int]:
    """For each cell, the sum of the digits above, below, left and right of it."""
    inside = (1 << DIGIT_BITS * width) - 1
    return [
        above + below + (row >> DIGIT_BITS) + (row << DIGIT_BITS & inside)
        for above, row, below in zip([0, *rows], rows, [*rows[1:], 0])
    ]


if __name__ == "__main__":
    print("\n".join(mark_places(sys.stdin.read().split())))
