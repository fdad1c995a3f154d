"""Timus 1033, Labyrinth, for mazes far beyond the statement's. The input must be well formed.

Source: https://acm.timus.ru/problem.aspx?space=1&num=1033
Idea: count the faces round all the empty cells, fill in what can be reached
    from either entrance, and count again. The difference is what a visitor
    sees. Counting is done by bytes.count(), so the flood has only to flood.
Complexity: O(N^2) time, and a few bytes of memory for each cell.
"""

from __future__ import annotations

import sys

FACE_AREA = 3 * 3
DOOR_FACES = 4


def visible_area(rows: list[bytes]) -> int:
    # One flat array with a ring of wall: 1 is empty, and neighbours are 1 or `width` away.
    width = len(rows) + 2
    edge = b"#" * (width + 1)
    empty = bytearray(edge + b"##".join(rows) + edge).translate(bytes.maketrans(b"#.", b"\0\1"))
    all_faces = faces(empty, width)
    fill(empty, width, [width + 1, len(empty) - width - 2])
    return (all_faces - faces(empty, width) - DOOR_FACES) * FACE_AREA


def faces(empty: bytearray, width: int) -> int:
    """A stretch of empty cells, along a row or a column, has a face at each end."""
    columns = b"".join([empty[start::width] for start in range(width)])
    return 2 * (empty + columns).count(b"\0\1")


def fill(empty: bytearray, width: int, frontier: list[int]) -> None:
    """Flood from the frontier, one step further each round."""
    for cell in frontier:
        empty[cell] = 0
    while frontier:
        reached = []
        for cell in frontier:
            for neighbour in cell - width, cell - 1, cell + 1, cell + width:
                if empty[neighbour]:
                    empty[neighbour] = 0
                    reached.append(neighbour)
        frontier = reached


if __name__ == "__main__":
    print(visible_area(sys.stdin.buffer.read().split()[1:]))
