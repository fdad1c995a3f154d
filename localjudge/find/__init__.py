"""The find step: from what the user named to problems, solutions and cases."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from localjudge import settings
from localjudge.errors import JudgeError, near_miss
from localjudge.model import Case, Problem

ANSWER_SUFFIXES = (".out", ".ans")
# A Kattis package keeps these beside its cases to test its validators.
NOT_CASES = re.compile(r"invalid_(input|output|answer)s?|valid_outputs?")


HELPERS = {
    "gen": "a script that prints one random input, using its argument as the seed",
    "brute": "a slow, plain solution that reads an input and prints the answer",
    "validate": "a script that reads an input and exits 0 only if it meets the statement",
}


class Request(NamedTuple):
    """What the user asked for."""

    root: str
    target: str | None
    tests: str | None
    overrides: Mapping[str, Any]


def repository_root(start: str) -> str | None:
    """The nearest folder, from this one up, that holds solutions/ and testdata/."""
    folder = os.path.abspath(start)
    while not all(os.path.isdir(os.path.join(folder, part)) for part in ("solutions", "testdata")):
        folder, child = os.path.split(folder)
        if not child:
            return None
    return folder


def choose_root(target: str | None, home: str | None, creating: bool = False) -> str:
    """The repository round the named file, or round this folder, or else judge.py's own."""
    starts = [os.path.dirname(os.path.abspath(target))] if target and os.path.exists(target) else []
    for start in [*starts, "."]:
        if root := repository_root(start):
            return root
    here = {entry.name for entry in listing(".")}
    starts_one_here = here & {"solutions", "testdata"} or (creating and not here)
    return home if home and not starts_one_here else os.getcwd()


def helpers(folder: str) -> dict[str, str]:
    paths = {role: os.path.join(folder, f"{role}.py") for role in HELPERS}
    return {role: path for role, path in paths.items() if os.path.isfile(path)}


def missing(folder: str, role: str) -> str:
    """If the helper is not there, a message that says what to write."""
    return "" if role in helpers(folder) else f"write {shown(folder)}/{role}.py: {HELPERS[role]}"


def listing(folder: str) -> list[os.DirEntry[str]]:
    """A folder's visible entries, with 2 before 10. A missing folder is empty."""
    if not os.path.isdir(folder):
        return []
    with os.scandir(folder) as entries:
        visible = [entry for entry in entries if not entry.name.startswith((".", "__pycache__"))]
    return sorted(visible, key=lambda entry: natural_order(entry.name))


def natural_order(name: str) -> tuple[str, str]:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name), name


def scripts_in(folder: str) -> list[str]:
    return [entry.path for entry in listing(folder) if entry.name.endswith(".py")]


def stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def problem_names(root: str) -> list[str]:
    return [entry.name for entry in listing(os.path.join(root, "testdata")) if entry.is_dir()]


def owner(solution: str, names: list[str]) -> str | None:
    """The problem that a solution belongs to: the longest name that it starts with."""
    matches = [name for name in names if f"{stem(solution)}_".startswith(f"{name}_")]
    return max(matches, key=len, default=None)


def problems(request: Request) -> list[Problem]:
    root, target, tests, overrides = request
    if tests is None:
        chosen = {
            os.path.join(root, "testdata", name): programs
            for name, programs in select(root, target).items()
        }
    elif target is None:
        raise JudgeError("--tests needs a program to judge: PROGRAM --tests DIR")
    elif not os.path.isdir(tests):
        raise JudgeError(f"--tests: {tests} is not a folder")
    elif os.path.isfile(target):
        chosen = {os.path.abspath(tests): [os.path.abspath(target)]}
    else:
        chosen = {os.path.abspath(tests): next(iter(select(root, target).values()))}
    return [
        Problem(os.path.basename(folder), folder, settings.load(folder, overrides), tuple(programs))
        for folder, programs in chosen.items()
    ]


def select(root: str, target: str | None) -> dict[str, list[str]]:
    """Problem names with the solutions that the target picks from each."""
    names = problem_names(root)
    solutions = scripts_in(os.path.join(root, "solutions"))
    owned = {name: [path for path in solutions if owner(path, names) == name] for name in names}
    if target is None:
        if not names and not solutions:
            raise JudgeError(f"nothing to judge in {root}; the command 'new NAME' adds a problem")
        for path in solutions:
            required_owner(path, names)
        return owned
    name = target if target in names else folder_under_testdata(root, target)
    if name in names and (name == target or os.path.isdir(target)):
        return {name: owned[name]}
    by_stem = {stem(path): path for path in solutions}
    path = by_stem.get(target) or target
    if not os.path.isfile(path):
        path = os.path.join(root, target)
    if not os.path.isfile(path):
        hint = near_miss(stem(target), [*names, *by_stem, "stress", "verify", "new", "listen"])
        raise JudgeError(f"no problem or file named '{target}'{hint}")
    name = folder_under_testdata(root, path)
    return {name if name in names else required_owner(path, names): [os.path.abspath(path)]}


def folder_under_testdata(root: str, path: str) -> str:
    prefix = os.path.join(os.path.realpath(os.path.join(root, "testdata")), "")
    real = os.path.realpath(path)
    return real.removeprefix(prefix).split(os.sep)[0] if real.startswith(prefix) else ""


def required_owner(solution: str, names: list[str]) -> str:
    name = owner(solution, names)
    if name is None:
        hint = near_miss(stem(solution), names) or "; create it, or give --tests DIR"
        raise JudgeError(
            f"{shown(solution)} has no problem: there is no testdata/{stem(solution)}/{hint}"
        )
    return name


def files_under(folder: str, above: tuple[str, ...] = ()) -> Iterator[str]:
    real = os.path.realpath(folder)
    if real in above:  # a link back to a folder that we are inside
        return
    for entry in listing(folder):
        if not entry.is_dir():
            yield entry.path
        elif not NOT_CASES.fullmatch(entry.name):
            yield from files_under(entry.path, (*above, real))


def cases(folder: str) -> list[Case]:
    files: dict[str, dict[str, str]] = {}
    for path in files_under(folder):
        base, suffix = os.path.splitext(path)
        if suffix.lower() in (".in", *ANSWER_SUFFIXES):
            name = base.removeprefix(folder).lstrip(os.sep).replace(os.sep, "/")
            files.setdefault(name, {})[suffix.lower()] = path
    return [pair_up(name, by_suffix) for name, by_suffix in files.items()]


def pair_up(name: str, files: dict[str, str]) -> Case:
    answers = [files[suffix] for suffix in ANSWER_SUFFIXES if suffix in files]
    if ".in" not in files:
        return Case(name, "", answers[0], f"{shown(answers[0])} has no input: no {name}.in")
    if not answers:
        fault = f"{shown(files['.in'])} has no answer: no {name}.out or {name}.ans"
        return Case(name, files[".in"], "", fault)
    if len(answers) > 1:
        import filecmp

        if not filecmp.cmp(answers[0], answers[1], shallow=False):
            fault = f"two answers that differ: {shown(answers[0])} and {shown(answers[1])}"
            return Case(name, files[".in"], "", fault)
    return Case(name, files[".in"], answers[0])


def matching(all_cases: list[Case], pattern: str | None) -> list[Case]:
    """The case of exactly this name if there is one, so that any name can be rerun."""
    if pattern is None:
        return all_cases
    from fnmatch import fnmatchcase

    exact = [case for case in all_cases if case.name == pattern]
    return exact or [case for case in all_cases if fnmatchcase(case.name, pattern)]


def shown(path: str, start: str = ".") -> str:
    """The path from `start` if it lies under it; otherwise in full."""
    prefix = os.path.join(os.path.abspath(start), "")
    return path.removeprefix(prefix).replace(os.sep, "/")
