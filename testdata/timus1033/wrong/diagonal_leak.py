"""Lets the visitor slip between two blocks that touch at a corner."""

size = int(input())
unseen = {(y, x) for y in range(size) for x, cell in enumerate(input()) if cell == "."}
empty = set(unseen)
faces = 0
stack = [(0, 0), (size - 1, size - 1)]
while stack:
    y, x = stack.pop()
    if (y, x) in unseen:
        unseen.remove((y, x))
        faces += len({(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)} - empty)
        stack += [(y + down, x + right) for down in (-1, 0, 1) for right in (-1, 0, 1)]
print(9 * (faces - 4))
