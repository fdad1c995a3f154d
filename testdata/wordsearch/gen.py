"""gen.py SEED [SIDE] prints a random grid and words. Small alphabets give many finds."""

import random
import sys

random.seed(int(sys.argv[1]))
largest = random.choice([1, 2, 3, 4, 6, 10, 20])
height, width = (random.choice([largest, random.randint(1, largest)]) for _ in range(2))
if sys.argv[2:]:
    height = width = largest = int(sys.argv[2])
russian = "\u0430\u0431\u0435\u0451\u0401"
alphabet = random.choice(["A", "AB", "ABab", "ABC", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", russian])
rows = [random.choices(alphabet, k=width) for _ in range(height)]


def planted_word() -> str:
    """Letters along a line. The line may wrap round an edge, which must not count as a find."""
    y, x = random.randrange(height), random.randrange(width)
    down, right = random.choices([-1, 0, 1], k=2)
    steps = range(random.randint(1, largest + 1))
    return "".join(rows[(y + down * i) % height][(x + right * i) % width] for i in steps)


words = [planted_word() for _ in range(random.randint(1, 3))]
words.append("".join(random.choices(alphabet, k=random.randint(1, 4))))
separator = random.choice(["", "", " "])
lines = [*map(separator.join, rows), "-", *(random.choice([w, w.lower()]) for w in words)]
sys.stdout.buffer.write("\n".join([*lines, ""]).encode())
