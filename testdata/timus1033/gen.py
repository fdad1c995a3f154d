"""gen.py SEED [N] prints a random maze. With no N, most are small, and so easy to read."""

import random
import sys

random.seed(int(sys.argv[1]))
sizes = [3, 4, 5, 6, random.randint(3, 12), random.randint(3, 33), 33]
densities = [0, 0.1, 0.25, 0.35, 0.45, 0.6, 0.9, 1]
if sys.argv[2:]:
    sizes, densities = [int(sys.argv[2])], [0.1]  # mostly open, so that the flood reaches it all
size = random.choice(sizes)
density = random.choice(densities)
rows = [random.choices(".#", [1 - density, density], k=size) for _ in range(size)]
rows[0][0] = rows[-1][-1] = "."
print(size)
print("\n".join("".join(row) for row in rows))
