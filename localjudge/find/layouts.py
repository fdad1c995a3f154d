"""Pair inputs with answers, however a site names them."""

import os
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from localjudge.errors import JudgeError
from localjudge.model import Case, Omission
from localjudge.paths import is_folder, is_loop, listing, shown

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


USUAL = Layout("NAME.in with NAME.out or NAME.ans", r"(.*)\.in", r"(.*)\.(?:out|ans)")
OTHERS = [
    Layout("01 with 01.a", DIR + r"(\d+)", DIR + r"(\d+)\.a"),
    Layout(
        "in/X with out/X",
        DIR + r"in/(.+?)(?:\.in|\.txt)?",
        DIR + r"out/(.+?)(?:\.out|\.ans|\.txt)?",
    ),
    Layout(
        "input/input00.txt with output/output00.txt",
        DIR + r"input/(?:input)?(.+?)(?:\.in|\.txt)?",
        DIR + r"output/(?:output)?(.+?)(?:\.out|\.ans|\.txt)?",
    ),
    Layout(
        "input1.txt with output1.txt",
        DIR + r"input[-_.]?([^/]*)\.txt",
        DIR + r"output[-_.]?([^/]*)\.txt",
    ),
    Layout(
        "in_1.txt with out_1.txt", DIR + r"in[-_]?(\d[^/]*)\.txt", DIR + r"out[-_]?(\d[^/]*)\.txt"
    ),
    Layout("I.1 with O.1", DIR + r"I\.(\d\w*)", DIR + r"O\.(\d\w*)"),
    Layout("001.dat with 001.ans", r"(.*)\.dat", r"(.*)\.ans"),
    Layout("name.in.1 with name.out.1", r"(.*)\.in(\.\d\w*)", r"(.*)\.out(\.\d\w*)"),
]
Pairs = dict[str, tuple[list[str], list[str]]]  # for each name, its inputs and its answers


class Reading(NamedTuple):
    cases: list[Case]
    layout: Layout
    omissions: tuple[Omission, ...] = ()


def files_under(
    folder: str, skipped: Collection[str] = (), visited: set[str] | None = None, prefix: str = ""
) -> Iterator[str]:
    """Paths from the folder, with forward slashes. Each folder listed is added to `visited`."""
    if visited is not None:
        visited.add(folder)
    for entry in listing(folder):
        if not is_folder(entry):
            yield prefix + entry.name
        elif not (NOT_CASES.fullmatch(entry.name) or entry.path in skipped or is_loop(entry)):
            yield from files_under(entry.path, skipped, visited, f"{prefix}{entry.name}/")


def pairs(layout: Layout, files: Collection[str]) -> Pairs:
    found: Pairs = {}
    if files:
        patterns = [re.compile(each, re.IGNORECASE | re.DOTALL) for each in layout[1:]]
        for file in files:
            for side, pattern in enumerate(patterns):
                if match := pattern.fullmatch(file):
                    name = "".join(match.groups()).rstrip("/") or "1"
                    found.setdefault(name, ([], []))[side].append(file)
    return found


def files_of(found: Pairs, only_complete: bool = False) -> set[str]:
    chosen = (pair for pair in found.values() if all(pair) or not only_complete)
    return {file for pair in chosen for side in pair for file in side}


def read(
    folder: str, files: Collection[str] | Iterator[str], needs_answers: bool = True
) -> Reading:
    """The usual layout wins if it has a complete pair. Otherwise just one other may have."""
    files = [file for file in files if not file.endswith(CLUTTER) and not is_binary(folder, file)]
    usual = pairs(USUAL, files)
    paired = files_of(usual, only_complete=True)
    rest = [file for file in files if file not in paired]
    others = {layout: pairs(layout, rest) for layout in OTHERS}
    complete = {layout: found for layout, found in others.items() if any(map(all, found.values()))}
    if not complete and not usual and not needs_answers:
        with_inputs = [each for each in others.items() if any(pair[0] for pair in each[1].values())]
        complete = dict(with_inputs[-1:])  # in/01 fits the first row too
    if paired or not complete:
        omissions = tuple(
            Omission(
                os.path.join(folder, min(files_of(found, only_complete=True))),
                f"and the other cases named like {layout.example} are hidden by those named like "
                "NAME.in; give them a folder of their own and --tests, or rename them",
            )
            for layout, found in complete.items()
        )
        return Reading(cases_of(folder, USUAL, usual, needs_answers), USUAL, omissions)
    if len(complete) > 1:
        readings = (
            f"as {layout.example} ({', '.join(sorted(files_of(found, True))[:2])})"
            for layout, found in complete.items()
        )
        raise JudgeError(f"{shown(folder)} can be read {' or '.join(readings)}; keep just one")
    ((layout, found),) = complete.items()
    claimed = files_of(found)
    halves = pairs(USUAL, [file for file in files if file not in claimed])
    cases = cases_of(folder, layout, found, needs_answers)
    return Reading(cases + cases_of(folder, USUAL, halves, needs_answers), layout)


def is_binary(folder: str, file: str) -> bool:
    """A compiler's a.out is no answer."""
    if file.rpartition("/")[2] != "a.out" and not is_runnable_out(folder, file):
        return False
    try:
        with open(os.path.join(folder, file), "rb") as stream:
            return stream.read(4) in BINARY_MAGIC
    except OSError:
        return False


def is_runnable_out(folder: str, file: str) -> bool:
    return file.endswith(".out") and os.name != "nt" and os.access(f"{folder}/{file}", os.X_OK)


def cases_of(folder: str, layout: Layout, found: Pairs, needs_answers: bool) -> list[Case]:
    def paths(files: list[str]) -> list[str]:
        return [os.path.join(folder, file.replace("/", os.sep)) for file in files]

    return [
        pair_up(name, paths(inputs), paths(answers), layout, needs_answers)
        for name, (inputs, answers) in found.items()
    ]


def pair_up(
    name: str, inputs: list[str], answers: list[str], layout: Layout, needs_answer: bool
) -> Case:
    case = Case(name, [*inputs, ""][0], [*answers, ""][0])
    if not inputs:
        lack = f"no {name}.in" if layout is USUAL else f"the others are like {layout.example}"
        return case._replace(fault=f"{shown(case.answer)} has no input: {lack}")
    if not answers and needs_answer:
        lack = (
            f"no {name}.out or {name}.ans"
            if layout is USUAL
            else f"the others are like {layout.example}"
        )
        return case._replace(fault=f"{shown(case.input)} has no answer: {lack}")
    for kind, paths in ("inputs", inputs), ("answers", answers):
        if len(paths) > 1 and not are_alike(paths):
            fault = f"two {kind} that differ: {' and '.join(map(shown, paths))}"
            return case._replace(answer="", fault=fault)
    return case


def are_alike(paths: list[str]) -> bool:
    import filecmp

    try:
        return all(filecmp.cmp(paths[0], path, shallow=False) for path in paths[1:])
    except OSError:
        return False
