"""Searches one flat string, so a word can run off a row's end into the next row."""

import sys

grid, words = sys.stdin.read().split("-\n")
rows = grid.replace(" ", "").split()
flat, w = "".join(rows).lower(), len(rows[0])
steps = dict(N=-w, NE=1 - w, E=1, SE=w + 1, S=w, SW=w - 1, W=-1, NW=-w - 1)
print("".join(f" {' '.join(row)}\n" for row in rows))
for word in words.split():
    finds = [
        f"{word}: ({start // w + 1};{start % w + 1}) {name}"
        for start in range(len(flat))
        for name, step in (steps if word[1:] else {"any": 1}).items()
        if step and flat[start::step].startswith(word.lower())
    ]
    print("\n".join(finds) or f"{word}: not found")
