"""Timus 1033, Labyrinth: the area of wall that a visitor can see.

Source: https://acm.timus.ru/problem.aspx?space=1&num=1033
Idea: count the faces round all the empty cells. Fill in what can be reached
    from either entrance, and count again: what is left is the sealed rooms.
    The difference is what a visitor sees, less the four faces that are doors.
Complexity: O(N^2) time and memory, which is linear in the input.
"""

import sys

FACE_AREA = 9
DOOR_FACES = 4


def visible_area(rows: "list[bytes]") -> int:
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


def fill(empty: bytearray, width: int, frontier: "list[int]") -> None:
    """Flood from the frontier, one step further each round."""
    for cell in frontier:
        empty[cell] = 0
    while frontier:
        reached = []
        for cell in frontier:
            # Written out: a loop over the four neighbours is about 40% slower.
            if empty[(up := cell - width)]:
                empty[up] = 0
                reached.append(up)
            if empty[(left := cell - 1)]:
                empty[left] = 0
                reached.append(left)
            if empty[(right := cell + 1)]:
                empty[right] = 0
                reached.append(right)
            if empty[(down := cell + width)]:
                empty[down] = 0
                reached.append(down)
        frontier = reached


def read_maze(data: bytes) -> "list[bytes]":
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        data = data.decode("utf-16", "replace").encode()
    size = number = 0
    rows: list[bytes] = []
    for number, line in enumerate(data.replace(b"\xef\xbb\xbf", b"", 1).splitlines(), 1):
        row = line.strip()
        if row and not size:
            size = int(row[:9]) if row.isdigit() else 0
            require(size >= 3, number, "expected the size N, a whole number from 3 up")
        elif row:
            is_last = len(rows) == size - 1
            if is_last and row[size:].lstrip() < b" ":
                row = row[:size]  # a stray byte such as 0x1A may follow with no newline between
            require(not row.strip(b".#"), number, "foreign character: a row holds only . and #")
            require(len(row) == size, number, f"wrong row length: expected {size} cells")
            is_blocked = row[-1:] == b"#" if is_last else not rows and row[:1] == b"#"
            require(not is_blocked, number, "the entrance is blocked by a wall")
            rows.append(row)
            if is_last:
                return rows
    sys.exit(f"line {number + 1}: " + ("too few rows" if size else "the size N is missing"))


def require(condition: bool, line: int, complaint: str) -> None:
    if not condition:
        sys.exit(f"line {line}: {complaint}")


if __name__ == "__main__":
    print(visible_area(read_maze(sys.stdin.buffer.read())))
