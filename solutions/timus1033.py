"""Timus 1033, Labyrinth: the area of wall that a visitor can see.

Source: https://acm.timus.ru/problem.aspx?space=1&num=1033
Idea: put a ring of wall round the maze and flood it from both entrances. Each
    place where a flooded cell meets a wall is one visible face. The ring also
    shuts the entrances, so four of those faces are not really there.
Complexity: O(N^2) time and memory, which is linear in the input.
"""

import sys

FACE_AREA = 9
ENTRANCE_FACES = 4
EMPTY, WALL, SEEN = b".#o"


class BadInput(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


def visible_area(rows: "list[bytes]") -> int:
    # In one flat array, the neighbours of a cell are 1 and `width` away.
    width = len(rows) + 2
    cells = bytearray(b"#" * (width + 1) + b"##".join(rows) + b"#" * (width + 1))
    flood(cells, width, [width + 1, len(cells) - width - 2])
    columns = [cells[start::width] for start in range(width)]
    faces = sum(line.count(b"o#") + line.count(b"#o") for line in [cells, *columns])
    return (faces - ENTRANCE_FACES) * FACE_AREA


def flood(cells: bytearray, width: int, frontier: "list[int]") -> None:
    """Mark all that can be reached from the frontier, one step further each round."""
    for cell in frontier:
        cells[cell] = SEEN
    while frontier:
        reached = []
        for cell in frontier:
            # Written out, because a loop over the four steps is a third slower.
            if cells[(up := cell - width)] == EMPTY:
                cells[up] = SEEN
                reached.append(up)
            if cells[(left := cell - 1)] == EMPTY:
                cells[left] = SEEN
                reached.append(left)
            if cells[(right := cell + 1)] == EMPTY:
                cells[right] = SEEN
                reached.append(right)
            if cells[(down := cell + width)] == EMPTY:
                cells[down] = SEEN
                reached.append(down)
        frontier = reached


def read_maze(data: bytes) -> "list[bytes]":
    lines = filled_lines(data)
    number, header = lines[0] if lines else (1, b"")
    if not header.isdigit() or len(header) > 9 or int(header) < 3:
        raise BadInput(number, "expected the size N, a whole number from 3 up")
    size = int(header)
    rows = [
        checked_row(number, text, index, size)
        for index, (number, text) in enumerate(lines[1 : size + 1])
    ]
    if len(rows) < size:
        raise BadInput(lines[-1][0] + 1, f"too few rows: expected {size}, found {len(rows)}")
    return rows


def filled_lines(data: bytes) -> "list[tuple[int, bytes]]":
    """The lines that are not blank, each with its number."""
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        data = data.decode("utf-16", "replace").encode()
    if data[:3] == b"\xef\xbb\xbf":
        data = data[3:]
    lines = enumerate(map(bytes.strip, data.splitlines()), 1)
    return [(number, text) for number, text in lines if text]


def checked_row(number: int, row: bytes, index: int, size: int) -> bytes:
    is_last = index == size - 1
    if is_last and row[size:].lstrip()[:1] < b" ":
        row = row[:size]  # a stray byte such as 0x1A may follow with no newline between
    foreign = row.translate(None, b".#").decode(errors="replace")
    if foreign:
        raise BadInput(number, f"foreign character {foreign[0]!a}: a row holds only . and #")
    if len(row) != size:
        raise BadInput(number, f"wrong row length: expected {size} cells, found {len(row)}")
    if (index == 0 and row[0] == WALL) or (is_last and row[-1] == WALL):
        raise BadInput(number, "the entrance is blocked by a wall")
    return row


if __name__ == "__main__":
    try:
        print(visible_area(read_maze(sys.stdin.buffer.read())))
    except BadInput as error:
        sys.exit(str(error))
