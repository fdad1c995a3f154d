"""Minecraft Chest Placement: mark every cell where one more chest may go.

Source: https://codegolf.stackexchange.com/questions/45720
Idea: the statement's rule, cell by cell. A chest may go in an empty cell that
    has no chest beside it, or just one, which is not yet half of a double chest.
Complexity: O(rows * columns) time and memory.
"""

from __future__ import annotations

import sys


def neighbours(row: int, column: int) -> list[tuple[int, int]]:
    return [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]


class Floor:
    def __init__(self, rows: list[str]) -> None:
        self.chests = {
            (row, column)
            for row, cells in enumerate(rows)
            for column, cell in enumerate(cells)
            if cell == "C"
        }

    def chests_beside(self, cell: tuple[int, int]) -> set[tuple[int, int]]:
        return self.chests.intersection(neighbours(*cell))

    def is_single(self, chest: tuple[int, int]) -> bool:
        return not self.chests_beside(chest)

    def may_place(self, cell: tuple[int, int]) -> bool:
        if cell in self.chests:
            return False
        beside = self.chests_beside(cell)
        return len(beside) <= 1 and all(map(self.is_single, beside))


def mark_places(grid: dict[int, str]) -> list[str]:
    """Answer for a grid that is given as {line number: row}."""
    floor = Floor(list(grid.values()))
    refuse_triples(floor, list(grid))
    return [
        "".join(
            "*" if floor.may_place((row, column)) else cell for column, cell in enumerate(cells)
        )
        for row, cells in enumerate(grid.values())
    ]


# ---- Reading the input


class BadInput(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


def refuse_triples(floor: Floor, lines: list[int]) -> None:
    """Wherever three chests are joined, one of them touches two others."""
    middles = [chest for chest in floor.chests if len(floor.chests_beside(chest)) > 1]
    if middles:
        row, column = min(middles)
        raise BadInput(lines[row], f"three chests are joined at row {row + 1}, column {column + 1}")


def read_grid(data: bytes) -> dict[int, str]:
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    lines = enumerate(map(str.strip, data.decode(encoding, "replace").splitlines()), 1)
    grid = {line: row for line, row in lines if row}
    if not grid:
        raise BadInput(1, "the input is empty: expected rows of . and C")
    width = len(next(iter(grid.values())))
    for line, row in grid.items():
        foreign = row.encode().translate(None, b".C").decode()
        if foreign:
            raise BadInput(line, f"foreign character {foreign[0]!a}: a row holds only . and C")
        if len(row) != width:
            raise BadInput(line, f"wrong row length: expected {width} cells, found {len(row)}")
    return grid


if __name__ == "__main__":
    try:
        print("\n".join(mark_places(read_grid(sys.stdin.buffer.read()))))
    except BadInput as error:
        sys.exit(str(error))
