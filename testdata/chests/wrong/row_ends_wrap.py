"""Joins the rows with nothing between them, so a row's end touches the next row's start."""

import sys

rows = sys.stdin.read().split()
width = len(rows[0])
cells = "".join(rows)
chests = {i for i, cell in enumerate(cells) if cell == "C"}
steps = (0, 1, -1, width, -width)
crowd = [sum({i + a, i + a + b} <= chests for a in steps for b in steps) for i in range(len(cells))]
marked = "".join("*" if cell == "." and crowd[i] < 2 else cell for i, cell in enumerate(cells))
for start in range(0, len(cells), width):
    print(marked[start : start + width])
