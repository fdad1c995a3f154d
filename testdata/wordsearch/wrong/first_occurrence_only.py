"""Stops at a word's first occurrence."""

import sys

STEPS = dict(N=-1j, NE=1 - 1j, E=1, SE=1 + 1j, S=1j, SW=-1 + 1j, W=-1, NW=-1 - 1j)
grid, words = sys.stdin.read().split("-\n")
rows = grid.replace(" ", "").split()
cells = {complex(x, y): c.lower() for y, row in enumerate(rows, 1) for x, c in enumerate(row, 1)}
print(*(" " + " ".join(row) for row in rows), "", sep="\n")
for word in words.split():
    finds = (
        f"({start.imag:g};{start.real:g}) {name if word[1:] else 'any'}"
        for start in cells
        for name, step in STEPS.items()
        if all(cells.get(start + step * i) == c for i, c in enumerate(word.lower()))
    )
    print(f"{word}:", next(finds, "not found"))
