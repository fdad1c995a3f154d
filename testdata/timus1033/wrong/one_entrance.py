"""Floods from the top-left corner only, as if the entrances were always connected."""

size = int(input())
empty = {complex(x, y) for y in range(size) for x, cell in enumerate(input()) if cell == "."}
seen = {0j}
queue = [0j]
for cell in queue:
    fresh = {cell + step for step in (1, -1, 1j, -1j)} & empty - seen
    seen |= fresh
    queue += fresh
print(9 * (sum(cell + step not in empty for cell in seen for step in (1, -1, 1j, -1j)) - 4))
