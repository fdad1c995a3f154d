"""Exit 0 if stdin is a layout that the rules can produce; otherwise say why not."""

import sys

*rows, unfinished = sys.stdin.read().split("\n")
if unfinished or not rows or not rows[0]:
    sys.exit("expected at least one cell, and a newline at the end")
for number, row in enumerate(rows, 1):
    if len(row) != len(rows[0]) or row.strip(".C"):
        sys.exit(f"line {number}: expected {len(rows[0])} characters, each . or C")
chests = {(y, x) for y, row in enumerate(rows, 1) for x, cell in enumerate(row, 1) if cell == "C"}
for y, x in sorted(chests):
    if len(chests & {(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)}) > 1:
        sys.exit(f"line {y}: three chests are joined at column {x}")
