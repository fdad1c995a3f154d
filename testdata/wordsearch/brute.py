"""Read the letters from every cell to the edge in each direction; see which rays a word starts."""

import sys
import unicodedata

STEPS = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]
NAMES = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"]


def folded(text: str) -> "list[str]":
    return [letter.casefold() for letter in unicodedata.normalize("NFC", text)]


grid_text, words = sys.stdin.buffer.read().decode().split("-\n")
rows = unicodedata.normalize("NFC", grid_text).replace(" ", "").split()
grid = [folded(row) for row in rows]


def ray(y: int, x: int, down: int, right: int) -> "list[str]":
    letters = []
    while 0 <= y < len(grid) and 0 <= x < len(grid[0]):
        letters.append(grid[y][x])
        y, x = y + down, x + right
    return letters


output = ["".join(" " + letter for letter in row) for row in rows] + [""]
for word in words.split():
    wanted = folded(word)
    finds = [
        f"({y + 1};{x + 1}) {name}"
        for y, row in enumerate(grid)
        for x, letter in enumerate(row)
        if letter == wanted[0]
        for name, step in zip(NAMES if len(wanted) > 1 else ["any"], STEPS)
        if ray(y, x, *step)[: len(wanted)] == wanted
    ]
    output += [f"{word}: {find}" for find in finds or ["not found"]]
sys.stdout.buffer.write("\n".join([*output, ""]).encode())
