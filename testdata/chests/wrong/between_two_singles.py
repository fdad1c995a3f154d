"""Keeps away from double chests, but forgets that a chest may not join two single ones."""

import sys

rows = sys.stdin.read().split()
steps = (1, -1, 1j, -1j)
chests = {complex(x, y) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell == "C"}
doubles = {chest for chest in chests for step in steps if chest + step in chests}
closed = chests | {chest + step for chest in doubles for step in steps}
for y, row in enumerate(rows):
    print("".join(cell if complex(x, y) in closed else "*" for x, cell in enumerate(row)))
