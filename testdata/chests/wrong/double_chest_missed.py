"""Allows any cell beside one chest, even when that chest already has a partner."""

import sys

rows = [f".{row}." for row in sys.stdin.read().split()]
edge = "." * len(rows[0])
for above, row, below in zip([edge, *rows], rows, [*rows[1:], edge]):
    crosses = zip(row[1:-1], row, row[2:], above[1:], below[1:])
    print("".join("*" if cell == "." and near.count("C") < 2 else cell for cell, *near in crosses))
