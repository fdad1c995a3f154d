"""Apply the statement's rule to each cell in turn."""

import sys

rows = sys.stdin.read().split()
chests = {(y, x) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "C"}


def chests_beside(y: int, x: int) -> "set[tuple[int, int]]":
    return chests & {(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)}


def may_place(y: int, x: int) -> bool:
    beside = chests_beside(y, x)
    return not beside or (len(beside) == 1 and not chests_beside(*beside.pop()))


for y, row in enumerate(rows):
    print("".join("*" if cell == "." and may_place(y, x) else cell for x, cell in enumerate(row)))
