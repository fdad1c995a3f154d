"""Takes the grid to be in capitals, and so misses words where it is not."""

import sys

NAMES = {"N": (-1, 0), "S": (1, 0), "E": (0, 1), "W": (0, -1)}
lines = sys.stdin.read().splitlines()
rows = [line.replace(" ", "") for line in lines[: lines.index("-")]]
letter_at = {(y, x): c for y, row in enumerate(rows, 1) for x, c in enumerate(row, 1)}
for row in [*rows, ""]:
    print("", *row)
for word in " ".join(lines[len(rows) + 1 :]).split():
    found = False
    for y, x in letter_at:
        for name in ["N", "NE", "E", "SE", "S", "SW", "W", "NW"] if word[1:] else ["any"]:
            down, right = (sum(NAMES.get(part, (0, 0))[axis] for part in name) for axis in (0, 1))
            read = [letter_at.get((y + down * i, x + right * i)) for i in range(len(word))]
            if read == list(word.upper()):
                found = True
                print(f"{word}: ({y};{x}) {name}")
    if not found:
        print(f"{word}: not found")
