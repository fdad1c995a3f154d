"""Timus 1033, Labyrinth: the area of wall that a visitor can see.

Source: https://acm.timus.ru/problem.aspx?space=1&num=1033
Idea: flood fill from both entrances. Each step that a block or the outer wall
    stops is one visible face of wall, except the four that lead out of the doors.
Complexity: O(N^2) time and memory, which is linear in the input.
"""

from __future__ import annotations

import sys

EMPTY = ord(".")
FACE_AREA = 3 * 3
DOOR_FACES = 4


def neighbours(row: int, column: int) -> list[tuple[int, int]]:
    return [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]


def is_empty(maze: list[bytes], row: int, column: int) -> bool:
    return 0 <= row < len(maze) and 0 <= column < len(maze) and maze[row][column] == EMPTY


def visible_area(rows: list[bytes]) -> int:
    entrances = [(0, 0), (len(rows) - 1, len(rows) - 1)]
    reached, to_visit = set(entrances), list(entrances)
    faces = 0
    while to_visit:
        for cell in neighbours(*to_visit.pop()):
            if not is_empty(rows, *cell):
                faces += 1
            elif cell not in reached:
                reached.add(cell)
                to_visit.append(cell)
    return (faces - DOOR_FACES) * FACE_AREA


# ---- Reading the input


def read_maze(data: bytes) -> list[bytes]:
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        data = data.decode("utf-16", "replace").encode()
    lines = data.replace(b"\xef\xbb\xbf", b"", 1).splitlines()
    filled = [(number, line.strip()) for number, line in enumerate(lines, 1) if line.strip()]
    require(bool(filled), len(lines) + 1, "the size N is missing")
    number, header = filled[0]
    size = int(header[:9]) if header.isdigit() else 0
    require(size >= 3, number, "expected the size N, a whole number from 3 up")
    rows: list[bytes] = []
    for number, row in filled[1 : size + 1]:
        is_last = len(rows) == size - 1
        if is_last and row[size:].lstrip() < b" ":
            row = row[:size]  # a stray byte such as 0x1A may follow with no newline between
        require(not row.strip(b".#"), number, "foreign character: a row holds only . and #")
        require(len(row) == size, number, f"wrong row length: expected {size} cells")
        require(bool(rows) or row[0] == EMPTY, number, "the entrance is blocked by a wall")
        require(not is_last or row[-1] == EMPTY, number, "the entrance is blocked by a wall")
        rows.append(row)
    require(len(rows) == size, len(lines) + 1, "too few rows")
    return rows


def require(condition: bool, line: int, complaint: str) -> None:
    if not condition:
        sys.exit(f"line {line}: {complaint}")


if __name__ == "__main__":
    print(visible_area(read_maze(sys.stdin.buffer.read())))
