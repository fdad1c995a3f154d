"""Exit 0 if stdin is a maze as the statement gives it; otherwise say why not."""

import sys

header, *rows = sys.stdin.read().split("\n")
if not rows or rows.pop():
    sys.exit("the input must end with a newline")
if header not in map(str, range(3, 34)):
    sys.exit("line 1: N must be from 3 to 33")
if len(rows) != int(header):
    sys.exit(f"expected {header} rows, found {len(rows)}")
for number, row in enumerate(rows, 2):
    if len(row) != len(rows) or row.strip(".#"):
        sys.exit(f"line {number}: expected {header} characters, each . or #")
if "#" in (rows[0][0], rows[-1][-1]):
    sys.exit("both entrances must be empty")
