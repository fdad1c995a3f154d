"""Sweeps the rows once from the top, so it misses what can only be reached by going up."""

size = int(input())
rows = ["#" * (size + 2), *(f"#{input()}#" for _ in range(size)), "#" * (size + 2)]
seen = {(1, 1), (size, size)}
for y in range(1, size + 1):
    for x in [*range(1, size + 1), *range(size, 0, -1)]:
        if rows[y][x] == "." and seen & {(y - 1, x), (y, x - 1), (y, x + 1)}:
            seen.add((y, x))
sides = "".join(rows[y - 1][x] + rows[y + 1][x] + rows[y][x - 1] + rows[y][x + 1] for y, x in seen)
print(9 * (sides.count("#") - 4))
