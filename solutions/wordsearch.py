"""Word search: find words in a grid of letters, in any of eight directions.

Source: reverse4you, task 8.1
Idea: from every cell that holds a word's first letter, walk in each direction
    and compare. The search is short; most of this file reads the grid, which
    people save in many ways.
Complexity: O(rows * columns * 8 * word length) for each word.
"""

from __future__ import annotations

# No re and no typing: on PyPy, importing them alone would pass a 64 MB limit.
import codecs
import io
import os
import sys
import unicodedata

USAGE = "usage: python wordsearch.py GRID_FILE   (or: python wordsearch.py < GRID_FILE)"
MAX_SIDE = 20
MAX_FILE_BYTES = 1 << 20
DIRECTIONS = {
    "N": (-1, 0),
    "NE": (-1, 1),
    "E": (0, 1),
    "SE": (1, 1),
    "S": (1, 0),
    "SW": (1, -1),
    "W": (0, -1),
    "NW": (-1, -1),
}
UTF16_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
CONTROL_CHARACTERS = {chr(code) for code in [*range(0x20), *range(0x7F, 0xA0)]} - {"\t"}


class BadInput(Exception):
    pass


# ---- Searching


def letters(text: str) -> list[str]:
    """Split text into cells: an accent stays with the letter that it sits on."""
    if text.isascii():
        return list(text)
    cells: list[str] = []
    for character in unicodedata.normalize("NFC", text):
        if cells and unicodedata.category(character).startswith("M"):
            cells[-1] += character
        else:
            cells.append(character)
    return cells


def caseless(letter: str) -> str:
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", letter).casefold())


class Grid:
    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = rows
        self.cells = {
            (row, column): caseless(letter)
            for row, row_letters in enumerate(rows, 1)
            for column, letter in enumerate(row_letters, 1)
        }

    def search(self, word: str) -> list[tuple[str, list[tuple[int, int]]]]:
        """Each occurrence: its direction, and its cells from the first letter on."""
        wanted = [caseless(letter) for letter in letters(word)]
        directions = DIRECTIONS if len(wanted) > 1 else {"any": (0, 0)}
        return [
            (name, path)
            for start, letter in self.cells.items()
            if letter == wanted[0]
            for name, step in directions.items()
            if (path := self.spell(wanted, start, step))
        ]

    def spell(
        self, wanted: list[str], start: tuple[int, int], step: tuple[int, int]
    ) -> list[tuple[int, int]]:
        """The cells that spell the word from here in this direction, or none."""
        path, cell = [], start
        for letter in wanted:
            if self.cells.get(cell) != letter:
                return []
            path.append(cell)
            cell = cell[0] + step[0], cell[1] + step[1]
        return path


# ---- Reading the file

NUMBERED = "the rows seem numbered; remove the numbers, or if they are cells, give the size above"
TITLE = 'looks like a title or a count; if it is the grid, put a "-" line under it'
WRONG_SIZE = "the size is given as {}x{} (rows x columns), but is {}x{}"
TOO_LARGE = "the grid is {}x{} (rows x columns); the most is {} of each"


class Line:
    def __init__(self, number: int, text: str, after_blank: bool) -> None:
        self.number, self.text, self.after_blank = number, text, after_blank
        self.spaced = len(fields(text)) > 1
        self.cells = spaced_cells(text) if self.spaced else letters(fields(text)[0])
        self.shape = len(self.cells), self.spaced

    def require(self, condition: object, cause: str) -> None:
        if not condition:
            raise BadInput(f"line {self.number}: {cause}")


def fields(text: str) -> list[str]:
    return text.replace(",", " ").replace(";", " ").split()


def words_in(text: str) -> list[str]:
    return [f[1:-1] if len(f) > 2 and f[0] == f[-1] == '"' else f for f in fields(text)]


def spaced_cells(text: str) -> list[str]:
    """One letter between separators; or no cells if the line is no row."""
    groups = [letters(word) for word in words_in(text)]
    has_gap = ",," in "".join(text.replace(";", ",").split()).strip(",")
    return [] if has_gap or max(map(len, groups)) > 1 else [group[0] for group in groups]


def filled_lines(text: str) -> list[Line]:
    lines, after_blank = [], False
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if controls := CONTROL_CHARACTERS.intersection(line):
            raise BadInput(f"line {number}: control character {min(controls)!a}; is this text?")
        if fields(line):  # a spreadsheet saves a blank line as ",,,"
            lines.append(Line(number, line.strip(), after_blank))
        after_blank = not fields(line)
    return lines


def parse_puzzle(text: str) -> tuple[Grid, list[str]]:
    """The grid, and the words listed under it."""
    lines = filled_lines(text)
    dash = next((i for i, line in enumerate(lines) if line.cells == ["-"]), None)
    above, listed = (lines, []) if dash is None else (lines[:dash], lines[dash + 1 :])
    if not above:
        raise BadInput("line 1: no grid: the file is empty, or lists only words")
    size = declared_size(above)
    rows = above[1:] if size else above
    if dash is None:
        height = max(1, size[0]) if size else grid_height(rows)
        rows, listed = rows[:height], rows[height:]
    rows[0].require(size or not are_numbered(rows), NUMBERED)
    check_rows(rows)
    found = len(rows), len(rows[0].cells)
    above[0].require(size in (None, found), WRONG_SIZE.format(*(size or found), *found))
    culprit = rows[MAX_SIDE if found[1] <= MAX_SIDE < found[0] else 0]
    culprit.require(max(found) <= MAX_SIDE, TOO_LARGE.format(*found, MAX_SIDE))
    grid = Grid([row.cells for row in rows])
    if dash is None and listed and not (size and listed[0].after_blank):
        refuse_stray_rows(grid, rows, listed, bool(size))
    return grid, [word for line in listed for word in words_in(line.text)]


def declared_size(lines: list[Line]) -> tuple[int, int] | None:
    size = two_numbers(lines[0].text) if len(lines) > 1 else None
    could_be_a_row = size and two_numbers(lines[1].text) and lines[0].shape == lines[1].shape
    return None if size and could_be_a_row and size[0] != len(lines) - 1 else size


def two_numbers(text: str) -> tuple[int, int] | None:
    parts = fields(text.replace("x", " ").replace("\xd7", " "))
    is_pair = len(parts) == 2 and all(part.isdecimal() and len(part) < 10 for part in parts)
    return (int(parts[0]), int(parts[1])) if is_pair else None


def grid_height(lines: list[Line]) -> int:
    """With no size and no "-" line, words start at the last blank line before the first misfit."""
    misfit = next((i for i, line in enumerate(lines) if line.shape != lines[0].shape), 0)
    return max((i for i in range(1, misfit + 1) if lines[i].after_blank), default=len(lines))


def are_numbered(rows: list[Line]) -> bool:
    firsts = [words_in(row.text)[0] for row in rows]
    labels = [first[: len(first) - len(first.lstrip("0123456789"))] for first in firsts]
    counts_up = any(labels == [*map(str, range(n, n + len(rows)))] for n in (0, 1))
    return len(rows) > 1 and counts_up and any(c.isalpha() for row in rows for c in row.text)


def check_rows(rows: list[Line]) -> None:
    # The odd one out takes the blame, so a title is named and not the row under it.
    alike: dict[tuple[int, bool], list[Line]] = {}
    for row in rows:
        row.require(row.cells, "not a grid row: expected packed letters, or one between separators")
        alike.setdefault(row.shape, []).append(row)
    model = max(alike.values(), key=len)[0]
    for row in rows:
        length, usual, other = len(row.cells), len(model.cells), f"line {model.number}"
        row.require(length == usual, f"row length {length}, but {other} has {usual}")
        row.require(row.spaced == model.spaced, f"not a grid row: spaced differently from {other}")


def refuse_stray_rows(grid: Grid, rows: list[Line], listed: list[Line], is_sized: bool) -> None:
    """Stop a title, a count or a broken row from turning the real grid into a list of words."""
    for line in listed:
        if line.spaced and line.shape == rows[0].shape:
            line.require(not is_sized, 'a row past the given size; if it is words, put "-" above')
            check_rows(rows + listed)
    if len(rows) == 1 < len(listed) and not is_sized:
        below = listed[: grid_height(listed)]
        is_grid = len(below) > 1 and below[0].cells and len({line.shape for line in below}) == 1
        is_count = rows[0].text.isdecimal() and any(line.text.isalpha() for line in listed)
        if is_grid or is_count or two_numbers(listed[0].text):
            rows[0].require(2 * sum(bool(grid.search(n.text)) for n in below) >= len(below), TITLE)


def decode(data: bytes) -> tuple[str, bool]:
    """The text, and whether its encoding had to be guessed."""
    is_utf16 = data.startswith(UTF16_BOMS)
    try:
        return data.decode("utf-16" if is_utf16 else "utf-8-sig"), False
    except UnicodeDecodeError as error:
        if is_utf16 or data.startswith(codecs.BOM_UTF8):
            line = error.object[: error.start].count(b"\n") + 1
            raise BadInput(f"line {line}: damaged {error.encoding} text") from None
        return data.decode("cp1251", "replace"), True


def load_puzzle(path: str | None) -> tuple[Grid, list[str]]:
    if path and os.path.isdir(path):
        raise BadInput(f"{path!r} is a folder, not a grid file")
    try:
        with sys.stdin.buffer if path is None else open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path!r}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise BadInput(f"the file is too large: over 1 MB, for at most {MAX_SIDE} rows and columns")
    text, guessed = decode(data)
    puzzle = parse_puzzle(text)
    if guessed:
        print("note: the file is not UTF-8, so it was read as Windows-1251", file=sys.stderr)
    return puzzle


# ---- Playing


def draw(grid: Grid, path: list[tuple[int, int]] | None = None) -> str:
    """The grid and a blank line. A path is highlighted: in colour, or by hiding the rest."""

    def cell(row: int, column: int, letter: str) -> str:
        if path is None:
            return letter
        if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
            return letter if (row, column) in path else "."
        return f"\x1b[1;7;32m{letter}\x1b[0m" if (row, column) in path else letter

    return "".join(
        "".join(" " + cell(row, column, letter) for column, letter in enumerate(cells, 1)) + "\n"
        for row, cells in enumerate(grid.rows, 1)
    )


def answer(grid: Grid, words: list[str], at_terminal: bool) -> None:
    for word in words:
        label = word if word.isprintable() or not sys.stdout.isatty() else ascii(word)
        finds = grid.search(word)
        for direction, path in finds:
            row, column = path[0]
            print(f"{label}: ({row};{column}) {direction}")
            if at_terminal:
                print(draw(grid, path))
        if not finds:
            print(f"{label}: not found")
    sys.stdout.flush()


def typed_line(at_terminal: bool) -> str:
    if at_terminal:
        return decode(os.fsencode(input("word> ")))[0] + "\n"
    line = sys.stdin.buffer.readline()
    if line.startswith(UTF16_BOMS):  # a redirected file, which bytes cannot split into lines
        line += sys.stdin.buffer.read()
    return decode(line)[0]


def play(path: str | None) -> None:
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if at_terminal and os.name == "nt":
        os.system("")  # makes the Windows console obey colour codes
    elif at_terminal and isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="surrogateescape")
        try:  # noqa: SIM105
            import readline  # noqa: F401  # with it, the arrow keys recall earlier words
        except ImportError:
            pass
    grid, words = load_puzzle(path)
    try:
        print(draw(grid))
        answer(grid, words, at_terminal)
        while path and (line := typed_line(at_terminal)):
            answer(grid, words_in(line), at_terminal)
    except (KeyboardInterrupt, EOFError):
        if not at_terminal:
            raise
    if at_terminal:
        print()


def main(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    if (
        len(arguments) > 1
        or arguments in (["-h"], ["--help"])
        or (not arguments and sys.stdin.isatty())
    ):
        print(USAGE, file=sys.stderr)
        return 2
    try:
        play(arguments[0] if arguments else None)
    except BadInput as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or the flush at exit fails again
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
