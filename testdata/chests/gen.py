"""gen.py SEED [SIDE] prints a random legal layout, by placing chests one at a time."""

import random
import sys

random.seed(int(sys.argv[1]))
largest = random.choice([1, 3, 4, 5, 6, 8, 12, 20])
height, width = (random.choice([largest, random.randint(1, largest)]) for _ in range(2))
if sys.argv[2:]:
    height = width = int(sys.argv[2])
attempts = round(height * width * random.choice([0, 0.05, 0.2, 0.5, 1, 3]))

is_double: "dict[tuple[int, int], bool]" = {}
for y, x in zip(
    random.choices(range(height), k=attempts), random.choices(range(width), k=attempts)
):
    beside = is_double.keys() & [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]
    if (y, x) not in is_double and len(beside) < 2 and not any(map(is_double.get, beside)):
        is_double.update(dict.fromkeys([(y, x), *beside], bool(beside)))
for y in range(height):
    print("".join("C" if (y, x) in is_double else "." for x in range(width)))
