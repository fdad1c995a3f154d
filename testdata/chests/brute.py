"""Really put a chest in each empty cell, and see how large a chest it becomes part of."""

import sys

rows = sys.stdin.read().split()
chests = {complex(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "C"}


def blocks_joined(new: complex) -> int:
    joined = [new]
    for block in joined:
        joined += chests.intersection(block + step for step in (1, -1, 1j, -1j)).difference(joined)
    return len(joined)


for y, row in enumerate(rows):
    fits = [cell == "." and blocks_joined(complex(x, y)) <= 2 for x, cell in enumerate(row)]
    print("".join("*" if fit else cell for fit, cell in zip(fits, row)))
