"""Merge touching empty cells into rooms, then count the walls of the rooms with an entrance."""

size = int(input())
rows = [input() for _ in range(size)]
room = {(y, x): [(y, x)] for y in range(size) for x in range(size) if rows[y][x] == "."}
for y, x in room:
    for other in (y + 1, x), (y, x + 1):
        if other in room and room[other] is not room[y, x]:
            small, large = sorted([room[y, x], room[other]], key=len)
            large += small
            for cell in small:
                room[cell] = large

last = size - 1
doorways = {(-1, 0), (0, -1), (size, last), (last, size)}
faces = sum(
    side not in room and side not in doorways
    for y, x in {*room[0, 0], *room[last, last]}
    for side in [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]
)
print(faces * 3 * 3)
