"""Pair inputs with answers, however a site names them."""

import os
import re
from collections.abc import Collection, Iterator
from itertools import product
from typing import NamedTuple

from localjudge import casefile
from localjudge.errors import JudgeError
from localjudge.model import Case
from localjudge.paths import is_folder, is_subfolder, listing, shown

# A Kattis package keeps these beside its cases to test its validators.
NOT_CASES = re.compile(r"invalid_(input|output|answer)s?|valid_outputs?|__MACOSX")
CLUTTER = ("~", "Thumbs.db", "desktop.ini", ".py", ".toml", ".md")
BINARY_MAGIC = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
DIR = "((?:.*/)?)"


class Layout(NamedTuple):
    """Two patterns for a path. Their groups, joined, are the case's name."""

    example: str
    input: str
    answer: str


def alike(example: str, pattern: str) -> Layout:
    """A layout whose two patterns differ only in saying "in" or "out"."""
    answer = pattern.format("out", ending="(?:out|ans)")
    return Layout(example, pattern.format("in", ending="in"), answer)


USUAL = alike("NAME.in with NAME.out or NAME.ans", r"(.*)\.{ending}")
OTHERS = [
    Layout("01 with 01.a", DIR + r"(\d+)", DIR + r"(\d+)\.a"),
    alike("in/X with out/X", DIR + r"{}/(.+?)(?:\.{ending}|\.txt)?"),
    alike("input/X with output/X", DIR + r"{0}put/(?:{0}put)?(.+?)(?:\.{ending}|\.txt)?"),
    alike("input1.txt with output1.txt", DIR + r"{}put[-_.]?([^/]*)\.txt"),
    alike("in_1.txt with out_1.txt", DIR + r"{}[-_]?(\d[^/]*)\.txt"),
    Layout("I.1 with O.1", DIR + r"I\.(\d\w*)", DIR + r"O\.(\d\w*)"),
    Layout("001.dat with 001.ans", r"(.*)\.dat", r"(.*)\.ans"),
    alike("name.in.1 with name.out.1", r"(.*)\.{}(\.\d\w*)"),
]
Pairs = dict[str, tuple[list[str], list[str]]]  # for each name, its inputs and its answers


def files_under(
    folder: str, skipped: Collection[str] = (), visited: set[str] | None = None, prefix: str = ""
) -> Iterator[str]:
    """Paths from the folder, with forward slashes. Each folder listed is added to `visited`."""
    if visited is not None:
        visited.add(folder)
    for entry in listing(folder):
        if not is_folder(entry):
            yield prefix + entry.name
        elif is_subfolder(entry) and not (NOT_CASES.fullmatch(entry.name) or entry.path in skipped):
            yield from files_under(entry.path, skipped, visited, f"{prefix}{entry.name}/")


def pairs(layout: Layout, files: Collection[str]) -> Pairs:
    found: Pairs = {}
    for file, side in product(files, (0, 1)):
        if match := re.fullmatch(layout[1 + side], file, re.IGNORECASE | re.DOTALL):
            name = "".join(match.groups()).rstrip("/") or "1"
            found.setdefault(name, ([], []))[side].append(file)
    return found


def files_of(found: Pairs, only_complete: bool = False) -> set[str]:
    chosen = (pair for pair in found.values() if all(pair) or not only_complete)
    return {file for pair in chosen for side in pair for file in side}


def plain(folder: str, files: list[str]) -> list[str]:
    """Those that could belong to a case."""
    return [file for file in files if not file.endswith(CLUTTER) and not is_binary(folder, file)]


def read(folder: str, files: list[str], needs_answers: bool = True) -> tuple[list[Case], Layout]:
    """The usual layout wins if it has a complete pair. Otherwise just one other may have."""
    files = plain(folder, files)
    usual = pairs(USUAL, files)
    paired = files_of(usual, only_complete=True)
    rest = [file for file in files if file not in paired]
    others = {layout: pairs(layout, rest) for layout in OTHERS}
    complete = {layout: found for layout, found in others.items() if any(map(all, found.values()))}
    if not complete and not usual and not needs_answers:
        with_inputs = [each for each in others.items() if any(pair[0] for pair in each[1].values())]
        complete = dict(with_inputs[-1:])  # a later layout is more particular than "01 with 01.a"
    if paired or not complete:
        return cases_of(folder, USUAL, usual, needs_answers), USUAL
    if len(complete) > 1:
        readings = (
            f"as {layout.example} ({', '.join(sorted(files_of(found, True))[:2])})"
            for layout, found in complete.items()
        )
        raise JudgeError(f"{shown(folder)} can be read {' or '.join(readings)}; keep just one")
    ((layout, found),) = complete.items()
    claimed = files_of(found)
    halves = pairs(USUAL, [f for f in files if f not in claimed and not f.startswith("gen/")])
    cases = cases_of(folder, layout, found, needs_answers)
    return cases + cases_of(folder, USUAL, halves, needs_answers), layout


def is_binary(folder: str, file: str) -> bool:
    """A compiler's a.out is no answer."""
    path = f"{folder}/{file}"
    is_runnable = file.endswith(".out") and os.name != "nt" and os.access(path, os.X_OK)
    is_suspect = is_runnable or path.endswith("/a.out")
    return is_suspect and os.path.isfile(path) and casefile.read(path, 4) in BINARY_MAGIC


def cases_of(folder: str, layout: Layout, found: Pairs, needs_answers: bool) -> list[Case]:
    cases = []
    for name, sides in found.items():
        inputs, answers = ([os.path.join(folder, *f.split("/")) for f in side] for side in sides)
        case = Case(name, [*inputs, ""][0], [*answers, ""][0])
        if not inputs or (needs_answers and not answers):
            usual = f"no {name}.out or {name}.ans" if inputs else f"no {name}.in"
            lack = usual if layout is USUAL else f"the others are like {layout.example}"
            fault = f"{shown(case.input or case.answer)} has no {'answer' if inputs else 'input'}"
            case = case._replace(fault=f"{fault}: {lack}", lacks_answer=bool(inputs))
        for kind, paths in ("inputs", inputs), ("answers", answers):
            if paths[1:] and len({os.path.isfile(p) and casefile.read(p) for p in paths}) > 1:
                fault = f"two {kind} that differ: {' and '.join(map(shown, paths))}"
                case = case._replace(answer="", fault=fault)
        cases.append(case)
    return cases
